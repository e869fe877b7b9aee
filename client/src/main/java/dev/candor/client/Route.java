package dev.candor.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.model.text.Coded;
import dev.candor.model.text.Names;
import java.net.URLEncoder;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A path and its query, in which every value is escaped. */
record Route(String text) {

  /** Fills each {@code {}} of the template with a name or id. */
  static Route of(String template, String name) {
    // The check keeps out "", "." and "..", which would lead to another route even if escaped.
    return new Route(template.replace("{}", escape(Names.dotted(name))));
  }

  /** Sets a parameter in place of any earlier value, unless it is null. */
  Route with(String parameter, @Nullable Object value) {
    if (value == null) {
      return this;
    }
    String shown = value instanceof Coded coded ? coded.code() : value.toString();
    String pair = parameter + '=' + escape(shown);
    String[] parts = text.split("[?&]", -1);
    StringJoiner query = new StringJoiner("&", parts[0] + '?', "");
    for (int i = 1; i < parts.length; i++) {
      if (!parts[i].startsWith(parameter + '=')) {
        query.add(parts[i]);
      }
    }
    return new Route(query.add(pair).toString());
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
