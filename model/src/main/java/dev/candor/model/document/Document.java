package dev.candor.model.document;

import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads YAML, and so JSON, which is a part of it. */
public final class Document {
  /** The largest job file, configuration or request body. */
  public static final int MAX_BYTES = 4 << 20;

  /** Enough for 50 in each job of the longest file. They take about 40 MB. */
  private static final int MAX_VALUES = 500_000;

  /** The parser copies a token once for each buffer that it spans. */
  private static final int LARGEST_BUFFER = 1 << 18;

  private static final Pattern NO_BREAK_AFTER_KEY =
      Pattern.compile("(?m)^[ -]*+[\\w.][\\w.-]*+:\u00A0");

  private Document() {}

  /** The text of a file, which is UTF-8 unless a byte-order mark says otherwise. */
  public static String decode(byte[] bytes) {
    StringWriter text = new StringWriter();
    try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      reader.transferTo(text);
    } catch (IOException _) {
      throw new InvalidInput(0, "the text is not UTF-8; save the file as UTF-8");
    }
    return text.toString();
  }

  /** The text of a file on disk, refused without being read whole if it is past the limit. */
  public static String read(Path file, int maxBytes) throws IOException {
    try (InputStream input = Files.newInputStream(file)) {
      return read(input, maxBytes);
    }
  }

  /** The same for a stream, which the caller closes. */
  public static String read(InputStream input, int maxBytes) throws IOException {
    byte[] bytes = input.readNBytes(maxBytes + 1);
    if (bytes.length > maxBytes) {
      throw new InvalidInput(
          0,
          "the file is larger than the limit of " + Quantities.format(Resources.MEMORY, maxBytes));
    }
    return decode(bytes);
  }

  public static Value parse(String text) {
    return parse(text, MAX_VALUES);
  }

  public static Value parse(String text, long mostValues) {
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            .setBufferSize(Math.min(text.length() + 16, LARGEST_BUFFER))
            .build();
    try {
      return new TreeBuilder(new Parse(settings).parseString(text).iterator(), mostValues)
          .document();
    } catch (MarkedYamlEngineException fault) {
      throw syntaxError(fault, text);
    } catch (ReaderException fault) {
      int line = lineAt(text, Math.max(0, text.indexOf(fault.getCodePoint())));
      throw new InvalidInput(
          line,
          "character U+%04X is not allowed in YAML or JSON; save the file as UTF-8 text"
              .formatted(fault.getCodePoint()));
    } catch (YamlEngineException | IllegalArgumentException fault) {
      throw new InvalidInput(
          0, "not valid YAML or JSON: " + Words.printable(String.valueOf(fault.getMessage())));
    }
  }

  private static InvalidInput syntaxError(MarkedYamlEngineException fault, String text) {
    int line = line(fault.getProblemMark());
    // After a key it turns the line into plain text, which fails only at the next key.
    Matcher afterKey = NO_BREAK_AFTER_KEY.matcher(text);
    boolean swallowed = afterKey.find() && lineAt(text, afterKey.start()) <= line;
    int noBreak = swallowed ? afterKey.start() : text.indexOf('\u00A0');
    if (swallowed || (noBreak >= 0 && Math.abs(lineAt(text, noBreak) - line) <= 1)) {
      return new InvalidInput(
          lineAt(text, noBreak),
          "a no-break space stands here, which YAML does not take for a space; type it again");
    }
    if (String.valueOf(fault.getContext()).endsWith("an alias")) {
      return new InvalidInput(
          line, "* starts an alias in YAML; put text that starts with * in quotes");
    }
    int opened = line(fault.getContextMark());
    String context =
        opened > 0 && opened != line
            ? " (" + fault.getContext() + " from line " + opened + ")"
            : "";
    return new InvalidInput(
        line, "not valid YAML or JSON: " + Words.printable(fault.getProblem() + context));
  }

  private static int lineAt(String text, int index) {
    return 1 + (int) text.substring(0, index).chars().filter(c -> c == '\n').count();
  }

  static int line(Optional<Mark> mark) {
    return mark.map(place -> place.getLine() + 1).orElse(0);
  }
}
