package dev.candor.model.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * One version of the configuration.
 *
 * @param text the file as it was applied, comments and all
 * @param warnings about names that match nobody, in the answer to applying it
 */
public record ConfigView(
    long version,
    Instant appliedAt,
    String appliedBy,
    String text,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {
  public ConfigView {
    warnings = Objects.requireNonNullElse(warnings, List.of());
  }

  public ConfigView(long version, Instant appliedAt, String appliedBy, String text) {
    this(version, appliedAt, appliedBy, text, List.of());
  }

  public ConfigView withWarnings(List<String> some) {
    return new ConfigView(version, appliedAt, appliedBy, text, some);
  }
}
