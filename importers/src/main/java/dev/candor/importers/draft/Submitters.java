package dev.candor.importers.draft;

import dev.candor.importers.source.Setting;
import dev.candor.model.text.Words;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Who may submit, by the access lists that YARN and YuniKorn share: users, a space, groups. A queue
 * admits all whom it or a queue above it names.
 */
public record Submitters(boolean everyone, List<String> users) {
  public static final Submitters NOBODY = new Submitters(false, List.of());
  public static final Submitters EVERYONE = new Submitters(true, List.of());

  /** These, and those of a list of who may submit. */
  public Submitters and(Setting list) {
    // Whatever follows the first space is a group. To read it as a user would let that user in.
    String text = list.take().text();
    String[] halves = text.split(" ", 2);
    List<String> named = names(halves[0]);
    List<String> groups = halves.length > 1 ? names(halves[1]) : List.of();
    if (named.equals(List.of("*")) || groups.equals(List.of("*"))) {
      return EVERYONE;
    }
    if (everyone) {
      if (!text.isBlank()) {
        list.drop("it limits nobody, since this queue or one above is open to everyone");
      }
      return EVERYONE;
    }
    if (!groups.isEmpty()) {
      list.approximate(
          "Candor has no groups; add the members of %s to submitters"
              .formatted(Words.list(groups)));
    }
    return new Submitters(
        false,
        Stream.concat(users.stream(), Naming.users(list, named).stream()).distinct().toList());
  }

  /** These, and those of a list of administrators, who may submit too. */
  public Submitters andAdministrators(Setting list) {
    if (list.text().isEmpty()) {
      return this;
    }
    list.approximate("they may submit, but only an admin token acts on the jobs of others");
    return everyone ? this : and(list);
  }

  private static List<String> names(String list) {
    return Arrays.stream(list.split("[,\\s]+")).filter(name -> !name.isEmpty()).toList();
  }

  public void writeTo(QueueDraft leaf) {
    if (!everyone) {
      leaf.keys().put("submitters", users);
    }
  }
}
