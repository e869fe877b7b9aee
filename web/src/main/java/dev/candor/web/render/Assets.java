package dev.candor.web.render;

import static java.util.Objects.requireNonNull;

import dev.candor.server.access.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that pages load. */
public final class Assets {
  public static final Asset STYLE =
      Asset.of(
          "css", "text/css", "base.css", "drawings.css", "pages.css", "lists.css", "narrow.css");
  public static final Asset REPORT_STYLE = Asset.of("css", "text/css", "report.css");
  public static final Asset SCRIPT =
      Asset.of(
          "js",
          "text/javascript",
          "/META-INF/resources/webjars/htmx.org/2.0.8/dist/htmx.min.js",
          "morph.js",
          "live.js",
          "actions.js",
          "output.js");
  public static final Asset ICON = Asset.of("svg", "image/svg+xml", "icon.svg");

  /**
   * One or more files, joined.
   *
   * @param path changes with the text, so a browser may keep it for ever
   */
  public record Asset(String path, String mediaType, String text) {
    private static Asset of(String ending, String mediaType, String... files) {
      String text = Stream.of(files).map(Assets::read).collect(Collectors.joining("\n"));
      return new Asset(
          "/assets/candor-%s.%s".formatted(Secrets.hash(text).substring(0, 12), ending),
          mediaType,
          text);
    }
  }

  private Assets() {}

  public static Optional<Asset> at(String path) {
    return Stream.of(STYLE, SCRIPT, ICON).filter(asset -> asset.path().equals(path)).findFirst();
  }

  private static String read(String name) {
    try (InputStream file = Assets.class.getResourceAsStream(name)) {
      return new String(requireNonNull(file, name).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
