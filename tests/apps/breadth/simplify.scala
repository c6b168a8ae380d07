// The Scala compiler compiles this, and then runs it: case classes, implicits, lazy values and futures.
import scala.concurrent._
import scala.concurrent.duration._
import ExecutionContext.Implicits.global

sealed trait Term
case class Number(value: BigInt) extends Term
case object X extends Term
case class Sum(left: Term, right: Term) extends Term
case class Product(left: Term, right: Term) extends Term

implicit class Operators(left: Term) {
  def +(right: Term): Term = Sum(left, right)
  def *(right: Term): Term = Product(left, right)
}

def derive(term: Term): Term = term match {
  case Number(_) => Number(0)
  case X => Number(1)
  case Sum(a, b) => derive(a) + derive(b)
  case Product(a, b) => derive(a) * b + a * derive(b)
}

def at(x: BigInt)(term: Term): BigInt = term match {
  case Number(value) => value
  case X => x
  case Sum(a, b) => at(x)(a) + at(x)(b)
  case Product(a, b) => at(x)(a) * at(x)(b)
}

val polynomial = (1 to 6).map(n => X + Number(n)).reduce(_ * _)
lazy val derivatives: Stream[Term] = polynomial #:: derivatives.map(derive)
println(Await.result(Future.traverse(derivatives.take(5).toList)(term => Future(at(10)(term))), Duration.Inf))
println((for (a <- 1 to 30; b <- a to 30; c <- b to 45 if a * a + b * b == c * c) yield (a, b, c)).groupBy(_._1 % 3).toList.sortBy(_._1))
