package dev.candor.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.model.text.Coded;
import dev.candor.model.text.Names;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** A path and its query, in which every value is escaped. */
record Route(String text) {

  /** Fills each {@code {}} of the template with a name or id. */
  static Route of(String template, String name) {
    // The check keeps out "", "." and "..", which would lead to another route even if escaped.
    return new Route(template.replace("{}", escape(Names.dotted(name))));
  }

  /** Adds a parameter, unless it is null. */
  Route with(String parameter, @Nullable Object value) {
    if (value == null) {
      return this;
    }
    String shown = value instanceof Coded coded ? coded.code() : value.toString();
    return new Route(text + (text.contains("?") ? '&' : '?') + parameter + '=' + escape(shown));
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
