package dev.candor.server.provider;

import dev.candor.model.people.Attestation;
import dev.candor.model.people.Person;
import dev.candor.model.text.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Makes a user and their groups of what the provider has said. */
record Claims(ProviderSettings settings, Map<String, Object> values) {
  Attestation attestation() {
    String user = user();
    Attestation word;
    try {
      word =
          Attestation.of(user, Attestation.Source.PROVIDER, groups(), System.currentTimeMillis());
    } catch (IllegalArgumentException fault) {
      throw SignInFailure.refused(String.valueOf(fault.getMessage()));
    }
    List<String> admitted = settings.users();
    if (List.of("root", "nobody").contains(user)
        || (admitted != null && !new Person(user, Set.copyOf(word.groups())).isAmong(admitted))) {
      throw SignInFailure.refused(user + " is not among those who may sign in here");
    }
    return word;
  }

  private String user() {
    if (!(values.get(settings.userClaim()) instanceof String name)) {
      throw SignInFailure.refused(
          "the identity provider gave no claim %s; an admin must check user_claim and scopes"
              .formatted(Words.quote(settings.userClaim())));
    }
    if (settings.userClaim().equals("email")
        && !"true".equals(String.valueOf(values.get("email_verified")))) {
      throw SignInFailure.refused(
          "the identity provider has not verified the address " + Words.quote(name));
    }
    if (settings.userDomain() == null) {
      return name;
    }
    int at = name.indexOf('@');
    if (at < 0
        || !name.substring(at + 1)
            .toLowerCase(Locale.ROOT)
            .equals(settings.userDomain().toLowerCase(Locale.ROOT))) {
      throw SignInFailure.refused(
          "%s is not in the domain %s".formatted(Words.quote(name), settings.userDomain()));
    }
    return name.substring(0, at);
  }

  /** Some providers give a list of one as its only item. */
  private List<String> groups() {
    return switch (values.get(settings.groupsClaim())) {
      case String group -> List.of(group);
      case List<?> groups ->
          groups.stream().filter(String.class::isInstance).map(String.class::cast).toList();
      case null, default -> List.of();
    };
  }
}
