package dev.candor.slurm.request;

import static java.util.Objects.requireNonNull;

import dev.candor.client.RefusedException;
import dev.candor.slurm.command.SlurmError;
import java.net.HttpURLConnection;

/** What Slurm's controller would refuse. Each command has its own words before the cause. */
public final class Unavailable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String advice;

  public Unavailable(String cause) {
    this(cause, "");
  }

  /** The advice is for Candor's own commands. */
  Unavailable(String cause, String advice) {
    super(cause, null, false, false);
    this.advice = advice;
  }

  String inOneLine() {
    String text = requireNonNull(getMessage());
    return advice.isEmpty()
        ? text.replace("\n", "; ")
        : text.lines().findFirst().orElseThrow() + "; " + advice;
  }

  /** The words go before the last line. */
  public SlurmError after(String words) {
    String text = requireNonNull(getMessage());
    int last = text.lastIndexOf('\n') + 1;
    return new SlurmError(text.substring(0, last) + words + ": " + text.substring(last));
  }

  /** The nearest of Slurm's causes, and then Candor's own. */
  public static RuntimeException of(RefusedException refusal) {
    String detail = refusal.getMessage();
    if (refusal.isTemporary()) {
      return refusal;
    }
    // The server's sentence starts with the key that it is about.
    return new Unavailable(
        switch (detail.split(":", 2)[0]) {
              case "time_limit" ->
                  "Requested time limit is invalid (missing or exceeds some limit)";
              case "queue" ->
                  refusal.problem().status() == HttpURLConnection.HTTP_FORBIDDEN
                      ? "User's group not permitted to use this partition"
                      : "Invalid partition name specified";
              case "after", "after_any", "after_failure", "after_start", "after_each" ->
                  "Job dependency problem";
              default -> "Job violates accounting/QOS policy";
            }
            + ": "
            + detail);
  }
}
