package dev.candor.importers.yarn;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.document.Value;
import dev.candor.model.text.Words;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads Hadoop's list of properties. It follows no entity, document type or include. */
final class HadoopXml {
  /** Nearly every name starts so, and is shown without it. */
  private static final String PREFIX = "yarn.scheduler.capacity.";

  private final XMLStreamReader xml;

  private HadoopXml(XMLStreamReader xml) {
    this.xml = xml;
  }

  static Value parse(String text) {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    try {
      return new HadoopXml(factory.createXMLStreamReader(new StringReader(text))).document();
    } catch (XMLStreamException fault) {
      String cause = String.valueOf(fault.getMessage()).replaceFirst("(?s)^.*?Message: ", "");
      throw new InvalidInput(
          fault.getLocation() == null ? 0 : Math.max(0, fault.getLocation().getLineNumber()),
          "not valid XML: " + Words.printable(cause));
    }
  }

  private Value document() throws XMLStreamException {
    if (!nextChild() || !xml.getLocalName().equals("configuration")) {
      throw new InvalidInput(
          line(),
          "expected the <configuration> of capacity-scheduler.xml as the outermost element");
    }
    List<Value> properties = new ArrayList<>();
    while (nextChild()) {
      if (xml.getLocalName().equals("property")) {
        properties.add(property());
      } else {
        String target = xml.getAttributeValue(null, "href");
        String element = "<" + xml.getLocalName() + (target == null ? "" : " " + target) + ">";
        properties.add(new Value.Scalar(element, line(), ""));
        skip();
      }
    }
    // Only reading to the end finds what stands after the outermost element.
    while (xml.hasNext()) {
      xml.next();
    }
    return new Value.Mapping("", 0, properties);
  }

  private Value property() throws XMLStreamException {
    int line = line();
    String name = xml.getAttributeValue(null, "name");
    String value = xml.getAttributeValue(null, "value");
    while (nextChild()) {
      switch (xml.getLocalName()) {
        case "name" -> {
          line = line();
          name = text();
        }
        case "value" -> value = text();
        default -> skip();
      }
    }
    if (name == null) {
      throw new InvalidInput(line, "a <property> has no <name>");
    }
    String key =
        name.strip().startsWith(PREFIX) ? name.strip().substring(PREFIX.length()) : name.strip();
    // Hadoop ignores a property with no value, but a single space is an access list.
    return value == null || value.isEmpty()
        ? new Value.Empty(key, line)
        : new Value.Scalar(key, line, value);
  }

  /** What is copied from a web page may hold no-break spaces. */
  private String text() throws XMLStreamException {
    return xml.getElementText().replace('\u00A0', ' ');
  }

  /** Moves to the next element inside this one, or else to this one's end. */
  private boolean nextChild() throws XMLStreamException {
    while (xml.hasNext() && xml.next() != XMLStreamConstants.END_ELEMENT) {
      if (xml.getEventType() == XMLStreamConstants.DTD) {
        throw new InvalidInput(
            line(), "a <!DOCTYPE> could load other files; remove it, and write out its entities");
      }
      if (xml.isStartElement()) {
        return true;
      }
    }
    return false;
  }

  private void skip() throws XMLStreamException {
    for (int depth = 1; depth > 0; ) {
      depth += nextChild() ? 1 : -1;
    }
  }

  private int line() {
    return xml.getLocation().getLineNumber();
  }
}
