package dev.candor.cli.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the manual. */
record Page(Path file, String text) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private static final Pattern BLOCK =
      Pattern.compile("(?m)^ *```(.*)\\n((?s:.*?))^ *```$|(?<=\\n\\n)((?: {4}.*\\n)+)");
  private static final Pattern SPAN = Pattern.compile("`([^`]+)`");
  private static final Pattern LINK = Pattern.compile("]\\(([^):]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

  /** The kind is what follows the opening fence, and empty for an indented block. */
  record Block(String place, String kind, String text) {
    @Override
    public String toString() {
      return place;
    }
  }

  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>();
    for (Path folder : List.of(ROOT, ROOT.resolve("docs"))) {
      try (Stream<Path> files = Files.list(folder)) {
        files
            .filter(file -> file.toString().endsWith(".md"))
            .sorted()
            .forEach(file -> pages.add(read(file)));
      }
    }
    return pages;
  }

  static Page read(Path file) {
    try {
      return new Page(file, Files.readString(file));
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  Stream<Block> blocks() {
    return BLOCK
        .matcher(text)
        .results()
        .map(
            block ->
                block.group(3) == null
                    ? new Block(place(block), block.group(1).strip(), block.group(2).stripIndent())
                    : new Block(place(block), "", block.group(3)));
  }

  private String place(MatchResult match) {
    return this + ":" + text.substring(0, match.start() + 1).lines().count();
  }

  /** The code within sentences and tables. */
  Stream<String> spans() {
    return inProse(SPAN).map(span -> span.replace('\n', ' '));
  }

  /** Those that stay inside the project. */
  Stream<String> links() {
    return inProse(LINK);
  }

  Stream<String> anchors() {
    return inProse(HEADING)
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'));
  }

  private Stream<String> inProse(Pattern pattern) {
    return pattern
        .matcher(BLOCK.matcher(text).replaceAll(""))
        .results()
        .map(match -> match.group(1));
  }

  @Override
  public String toString() {
    return ROOT.relativize(file).toString();
  }
}
