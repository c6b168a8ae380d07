// Apache's Xerces, which is part of the JDK, parses a catalogue into a tree, and the tree is searched.
// group: objects

import java.io.StringReader;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

public class XmlDocuments {
  static long parse(String text) throws Exception {
    NodeList books = DocumentBuilderFactory.newDefaultInstance()
                         .newDocumentBuilder()
                         .parse(new InputSource(new StringReader(text)))
                         .getElementsByTagName("book");
    long total = 0;
    for (int index = 0, count = books.getLength(); index < count; index++) {
      Element book = (Element) books.item(index);
      total += book.getTextContent().length() + Integer.parseInt(book.getAttribute("year"));
    }
    return total;
  }
  static long iterate(int books) {
    StringBuilder text = new StringBuilder("<catalogue>");
    for (int book = 0; book < books; book++) {
      text.append("<book year='" + (1900 + book % 120) + "'><title>Ebb &amp; flow, part " + book + "</title></book>\n");
    }
    try {
      return parse(text + "</catalogue>");
    } catch (Exception thrown) {
      throw new AssertionError(thrown);
    }
  }
  public static void main(String[] args) {
    Harness.run(args, 20_000, XmlDocuments::iterate);
  }
}
