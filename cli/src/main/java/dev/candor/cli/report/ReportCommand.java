package dev.candor.cli.report;

import dev.candor.cli.connect.ClientCommand;
import dev.candor.client.ReportFilter;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that reports on a period, as a table, JSON or CSV. */
public abstract class ReportCommand extends ClientCommand {
  /** For the help. */
  public static final String ABOUT_TIMES =
      "A TIME is a duration ago (7d), a date, which means its local midnight, or an RFC 3339 time.";

  @Option(names = "--since", paramLabel = "TIME", description = "From this moment on.")
  protected @Nullable Instant since;

  @Option(names = "--until", paramLabel = "TIME", description = "Before this moment.")
  protected @Nullable Instant until;

  @Option(
      names = {"-q", "--queue"},
      paramLabel = "QUEUE",
      description = "Only this queue, and those beneath it.")
  protected @Nullable String queue;

  @Option(names = "--user", paramLabel = "USER", description = "Only this user.")
  protected @Nullable String user;

  @Option(names = "--csv", order = 799, description = "Print CSV, with exact amounts.")
  protected boolean csv;

  /** What the flags select. It refuses flags that contradict each other. */
  protected final ReportFilter filter() {
    if (csv && json) {
      throw usage("choose one of --csv and --json");
    }
    if (since != null && until != null && since.isAfter(until)) {
      throw usage("--since is later than --until");
    }
    return ReportFilter.ALL.since(since).until(until).queue(queue).user(user);
  }
}
