package dev.candor.web.words;

import dev.candor.model.api.JobView;
import dev.candor.model.job.Dependency;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Numbers, times and sentences for reading. */
public final class Text {
  private static final Pattern MENTION =
      Pattern.compile("\\bjob ((?:[a-z][a-z0-9_-]*-)?\\d{1,18})\\b");

  /** A part of a sentence, which is a link if it names a job. */
  public record Piece(String text, @Nullable String job) {}

  private Text() {}

  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** "1 job", "1,200 jobs". */
  public static String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String decimal(double number) {
    return String.format(Locale.ROOT, "%.2f", number);
  }

  /** It is 0% or 100% only if it is so exactly. */
  public static String percent(double part) {
    long rounded = Math.round(part * 100);
    return rounded == 0 && part > 0 ? "<1%" : rounded == 100 && part < 1 ? ">99%" : rounded + "%";
  }

  public static String amount(String resource, long amount) {
    String plain = Quantities.format(resource, amount);
    return resource.equals(Resources.MEMORY)
        ? plain
        : plain.replaceFirst("\\d+", number(amount / Quantities.scale(resource)));
  }

  /** "2 CPUs and 1 GPU". */
  public static String amounts(Resources resources) {
    return clip(Quantities.words(resources.withoutZeros()), 300);
  }

  public static String seconds(double seconds) {
    return Durations.format(Math.round(seconds * 1_000));
  }

  /** From the start to the end, or to now if there is none. */
  public static String span(Instant start, @Nullable Instant end) {
    return Durations.format(Math.max(0, start.until(end == null ? Instant.now() : end).toMillis()));
  }

  /** "3m ago", "in 2h5m". It is coarse, so that a page does not flicker with each refresh. */
  public static String relative(Instant moment) {
    long seconds = Instant.now().until(moment).toSeconds();
    long length = Math.abs(seconds);
    String span = Durations.format((length < 60 ? length : length / 60 * 60) * 1_000);
    return seconds == 0 ? "now" : seconds < 0 ? span + " ago" : "in " + span;
  }

  public static String exact(Instant moment) {
    return moment.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** A page stays small, however long the things that users write. */
  public static String clip(String text, int most) {
    return Words.clip(text, most, "…");
  }

  /** "arch=amd64, rack=a". */
  public static String pairs(Map<String, String> labels) {
    return Words.list(
        labels.entrySet().stream().map(label -> label.getKey() + "=" + label.getValue()).toList());
  }

  /** The jobs that the fields of a job name. */
  public static List<String> named(JobView job) {
    return Stream.concat(
            job.dependencies().stream().map(Dependency::job),
            Stream.ofNullable(job.waiting()).flatMap(wait -> Stream.ofNullable(wait.forJob())))
        .toList();
  }

  /** "After any", for the key after_any. */
  public static String label(String key) {
    return Character.toUpperCase(key.charAt(0)) + key.substring(1).replace('_', ' ');
  }

  /** "job 1, job 2". */
  public static String jobs(List<String> ids) {
    return Words.list(ids.stream().map(id -> "job " + id).toList());
  }

  /** Only these jobs become links, since a user's own words may look like a mention too. */
  public static List<Piece> pieces(String message, List<String> jobs) {
    String text = clip(message, 1_000);
    List<Piece> pieces = new ArrayList<>();
    int end = 0;
    for (MatchResult mention : MENTION.matcher(text).results().toList()) {
      if (jobs.contains(mention.group(1))) {
        pieces.add(new Piece(text.substring(end, mention.start()), null));
        pieces.add(new Piece(mention.group(), mention.group(1)));
        end = mention.end();
      }
    }
    pieces.add(new Piece(text.substring(end), null));
    return pieces;
  }

  /** One of the API's messages, as a sentence that stands alone. */
  public static String sentence(String message) {
    return message.isEmpty()
        ? ""
        : message.substring(0, 1).toUpperCase(Locale.ROOT)
            + message.substring(1)
            + (message.endsWith("?") ? "" : ".");
  }

  /** The first few of these resources, with the usual ones before the rest. */
  public static List<String> leading(Resources resources, int most) {
    return resources.namesUsualFirst().filter(name -> resources.get(name) > 0).limit(most).toList();
  }
}
