package dev.candor.importers.draft;

import dev.candor.importers.source.Setting;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Who may submit, by the access lists that YARN and YuniKorn share: users, a space, groups. A queue
 * admits all whom it or a queue above it names.
 */
public record Submitters(boolean everyone, List<String> users, List<String> admins) {
  public static final Submitters NOBODY = new Submitters(false, List.of(), List.of());
  public static final Submitters EVERYONE = new Submitters(true, List.of(), List.of());

  /** These, and those of a list of who may submit. */
  public Submitters and(Setting list) {
    // Whatever follows the first space is a group. To read it as a user would let that user in.
    String text = list.take().text();
    String[] halves = text.split(" ", 2);
    List<String> named = names(halves[0]);
    List<String> groups = halves.length > 1 ? names(halves[1]) : List.of();
    if (named.equals(List.of("*")) || groups.equals(List.of("*"))) {
      return new Submitters(true, List.of(), admins);
    }
    if (everyone) {
      if (!text.isBlank()) {
        list.drop("it limits nobody, since this queue or one above is open to everyone");
      }
      return new Submitters(true, List.of(), admins);
    }
    return new Submitters(
        false,
        joined(users, joined(Naming.users(list, named), Naming.groups(list, groups))),
        admins);
  }

  /** These, and those of a list of administrators, who may submit too. */
  public Submitters andAdministrators(Setting list) {
    Submitters named = NOBODY.and(list);
    if (named.everyone) {
      list.approximate(
          "everyone may submit, but not act on the jobs of others; list some under admins");
    }
    return everyone || named.everyone
        ? new Submitters(true, List.of(), joined(admins, named.users))
        : new Submitters(false, joined(users, named.users), joined(admins, named.users));
  }

  /** With nobody who may submit. */
  public Submitters closed() {
    return new Submitters(false, List.of(), admins);
  }

  private static List<String> joined(List<String> some, List<String> more) {
    return Stream.concat(some.stream(), more.stream()).distinct().toList();
  }

  private static List<String> names(String list) {
    return Arrays.stream(list.split("[,\\s]+")).filter(name -> !name.isEmpty()).toList();
  }

  public void writeTo(QueueDraft leaf) {
    if (!everyone) {
      leaf.keys().put("submitters", users);
    }
    if (!admins.isEmpty()) {
      leaf.keys().put("admins", admins);
    }
  }
}
