package dev.candor.slurm.step;

import static java.util.Objects.requireNonNull;

import dev.candor.model.document.Document;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.FileErrors;
import dev.candor.model.text.Words;
import dev.candor.slurm.command.SlurmError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the file of {@code --multi-prog}: on each line, ranks and then their command. */
final class MultiProg {
  private static final Pattern WORD = Pattern.compile("(?:'[^']*+'|\\\\.|[^\\s'\\\\])++");
  private static final Pattern PIECE = Pattern.compile("'([^']*)'|\\\\(.)|%([to])");

  private MultiProg() {}

  /** By rank. The words are the file's name, and arguments for every command. */
  static List<List<String>> commands(List<String> words, Path folder, int tasks) {
    Map<Integer, List<String>> byRank = new HashMap<>();
    for (String line :
        read(folder, words.getFirst())
            .replaceAll("\\\\\\R", " ")
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .toList()) {
      List<String> parts = WORD.matcher(line).results().map(MatchResult::group).toList();
      if (parts.size() < 2) {
        throw new SlurmError(
            "Line " + Words.quote(line) + " of the configuration file has no command");
      }
      int[] ranks =
          ranks(parts.getFirst(), tasks)
              .filter(rank -> !parts.getFirst().equals("*") || !byRank.containsKey(rank))
              .toArray();
      for (int offset = 0; offset < ranks.length; offset++) {
        Map<String, String> symbols =
            Map.of("t", Integer.toString(ranks[offset]), "o", Integer.toString(offset));
        List<String> command =
            Stream.concat(
                    parts.stream().skip(1).map(word -> fill(word, symbols)), words.stream().skip(1))
                .toList();
        if (byRank.put(ranks[offset], command) != null) {
          throw new SlurmError(
              "Configuration file invalid, duplicate record for task " + ranks[offset]);
        }
      }
    }
    return IntStream.range(0, tasks)
        .mapToObj(
            rank ->
                Optional.ofNullable(byRank.get(rank))
                    .orElseThrow(
                        () ->
                            new SlurmError(
                                "Configuration file invalid, no record for task id " + rank)))
        .toList();
  }

  private static String read(Path folder, String file) {
    try (InputStream input = Files.newInputStream(folder.resolve(file))) {
      return Document.read(input, Document.MAX_BYTES);
    } catch (IOException fault) {
      throw new SlurmError(
          "Unable to open configuration file " + file + ": " + FileErrors.cause(fault));
    } catch (InvalidInput fault) {
      throw new SlurmError(fault.in(file));
    }
  }

  private static IntStream ranks(String text, int tasks) {
    try {
      TaskList ranks = text.equals("*") ? TaskList.ofCount(tasks) : TaskList.parse(text);
      if (ranks.countBelow(tasks) < ranks.size()) {
        throw new SlurmError(
            "Invalid task id in %s: the step has %s"
                .formatted(Words.quote(text), Words.count(tasks, "task")));
      }
      return ranks.numbers();
    } catch (IllegalArgumentException _) {
      throw new SlurmError("Invalid task range specification " + Words.quote(text));
    }
  }

  private static String fill(String word, Map<String, String> symbols) {
    return PIECE
        .matcher(word)
        .replaceAll(
            piece ->
                Matcher.quoteReplacement(
                    piece.group(1) != null
                        ? piece.group(1)
                        : piece.group(2) != null
                            ? piece.group(2)
                            : requireNonNull(symbols.get(piece.group(3)))));
  }
}
