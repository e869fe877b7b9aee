package dev.candor.web.render;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.Map;

/** Fills the templates in {@code src/main/jte}, which escape every value for where it stands. */
public final class Templates {
  private static final TemplateEngine ENGINE = TemplateEngine.createPrecompiled(ContentType.Html);

  private Templates() {}

  public static String fill(String template, Map<String, Object> values) {
    StringOutput html = new StringOutput();
    ENGINE.render(template + ".jte", values, html);
    return html.toString();
  }
}
