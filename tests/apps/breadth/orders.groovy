// Closures, traits, AST transformations, metaclasses, builders, and classes compiled at run time.
import groovy.json.*
import groovy.transform.*

trait Priced { BigDecimal total() { quantity * price } }

@Canonical
class Order implements Priced {
  String item
  int quantity
  BigDecimal price
}

@Memoized
long ways(int sum, int coin) { sum == 0 ? 1 : sum < 0 || coin == 0 ? 0 : ways(sum - coin, coin) + ways(sum, coin - 1) }

def orders = (1..3000).collect { new Order("item${it % 7}", it % 5 + 1, it / 8) }
def totals = orders.groupBy { it.item }.collectEntries { item, group -> [item, group*.total().sum()] }
println JsonOutput.prettyPrint(JsonOutput.toJson(totals.sort()))
String.metaClass.shout = { -> delegate.toUpperCase() + '!' }
println orders.max { it.total() }.toString().shout()
println ways(60, 20)
new groovy.xml.MarkupBuilder().orders { orders.take(3).each { order(item: it.item, it.total()) } }
println((1..20).collect { new GroovyShell().evaluate("(1..$it).inject(1G) { a, b -> a * b }") })
