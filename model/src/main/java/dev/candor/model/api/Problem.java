package dev.candor.model.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * An error, after RFC 9457.
 *
 * @param line where in the request's body the fault is, from 1
 * @param job the first that the detail names
 */
public record Problem(
    String type,
    String title,
    int status,
    String detail,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer line,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String job) {
  /** About no job. */
  public Problem(String type, String title, int status, String detail, @Nullable Integer line) {
    this(type, title, status, detail, line, null);
  }
}
