// Modules beyond java.base, which find their parts through services, resource bundles and privileged actions.
// allow-jit: deoptimized

import java.io.*;
import java.util.logging.*;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;

public class LoggingAndXml {
  public static void main(String[] args) throws Throwable {
    Logger logger = Logger.getLogger("test");
    logger.setUseParentHandlers(false);
    logger.addHandler(new ConsoleHandler() {
      @Override
      public void publish(LogRecord entry) {
        System.out.println(entry.getLevel().getLocalizedName() + " " + entry.getSourceClassName() + "."
            + entry.getSourceMethodName() + " " + getFormatter().formatMessage(entry));
      }
    });
    logger.log(Level.WARNING, "{0} left", 3);
    logger.fine("below the level");
    var document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(
        new org.xml.sax.InputSource(new StringReader("<a><b n='1'>x&amp;y</b><b n='41'/></a>")));
    System.out.println(document.getDocumentElement().getTextContent() + " "
        + XPathFactory.newInstance().newXPath().evaluate("sum(//b/@n)", document));
  }
}
