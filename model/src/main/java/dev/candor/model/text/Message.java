package dev.candor.model.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sentence that keeps its references to jobs. What a job is called depends on who asks, since in
 * a federation its id begins with its cluster's name, so only the edge makes the final words.
 */
public record Message(String text, List<Reference> references) {
  /** The job whose number begins at this index of the text. */
  public record Reference(int at, long job) {}

  public static Message plain(String text) {
    return new Message(text, List.of());
  }

  /** A job's id, with no word before it. */
  public static Message id(long job) {
    return new Message(Long.toString(job), List.of(new Reference(0, job)));
  }

  /** "job 41". */
  public static Message job(long job) {
    return join("job ", id(job));
  }

  /** "job 41 (train)". */
  public static Message job(long job, String name) {
    return join(job(job), " (", name, ")");
  }

  /** Parts that are messages keep their references, and any others are text. */
  public static Message join(Object... parts) {
    StringBuilder text = new StringBuilder();
    List<Reference> references = new ArrayList<>(0);
    for (Object part : parts) {
      if (part instanceof Message message) {
        message.references.forEach(
            each -> references.add(new Reference(text.length() + each.at(), each.job())));
      }
      text.append(part);
    }
    return new Message(text.toString(), references);
  }

  /** The same, with one part for each {@code %s}. */
  public static Message format(String template, Object... values) {
    String[] between = template.split("%s", -1);
    Object[] parts = new Object[2 * between.length - 1];
    Arrays.setAll(parts, at -> at % 2 == 0 ? between[at / 2] : values[at / 2]);
    return join(parts);
  }

  /** As {@link Words#list}. */
  public static Message list(List<Message> items, int most) {
    Message shown = joining(", ", items.stream().limit(most));
    return items.size() > most ? join(shown, " and ", items.size() - most, " more") : shown;
  }

  public static Message joining(String separator, Stream<Message> items) {
    return items.reduce((left, right) -> join(left, separator, right)).orElse(plain(""));
  }

  /** A sentence that was stored as text, beside the id of the job that it names first. */
  public static Message stored(String text, @Nullable Long job) {
    int at = job == null ? -1 : text.indexOf(job(job).text());
    return job == null || at < 0
        ? plain(text)
        : new Message(text, List.of(new Reference(at + "job ".length(), job)));
  }

  @Override
  public String toString() {
    return text;
  }
}
