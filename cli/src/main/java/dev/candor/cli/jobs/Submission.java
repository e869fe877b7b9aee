package dev.candor.cli.jobs;

import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.Advice;
import dev.candor.client.CandorClient;
import dev.candor.client.Reply;
import dev.candor.client.UnreachableException;
import dev.candor.model.api.DryRunView;
import dev.candor.model.api.JobView;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.JobFile;
import java.io.EOFException;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The text of a job file, and the way to point at a fault in it.
 *
 * @param blame names the file and line, or the flag, that the fault came from
 * @param folder null for scratch folders
 */
public record Submission(
    String text,
    Function<InvalidInput, Failure> blame,
    @Nullable Path folder,
    Inheritance inheritance) {

  /** Reads it here, without a server. */
  public JobFile parse() {
    return parse(text, blame);
  }

  static JobFile parse(String text, Function<InvalidInput, Failure> blame) {
    try {
      return JobFile.parse(text);
    } catch (InvalidInput fault) {
      throw blame.apply(fault);
    }
  }

  public Submission withStdin() {
    return new Submission(text, blame, folder, inheritance.withStdin());
  }

  public Reply<List<JobView>> send(CandorClient client) {
    try {
      return Advice.blaming(
          blame, () -> client.submit(text, folder, inheritance, UUID.randomUUID().toString()));
    } catch (UnreachableException fault) {
      if (fault.getCause() instanceof SocketTimeoutException
          || fault.getCause() instanceof EOFException) {
        throw new Failure(
            fault.getMessage()
                + "; the job may yet be accepted, so look at 'candor jobs' before you submit again");
      }
      throw fault;
    }
  }

  Reply<DryRunView> dryRun(CandorClient client) {
    return Advice.blaming(blame, () -> client.dryRunSubmit(text));
  }
}
