package dev.candor.slurm.submit;

import dev.candor.client.CandorClient;
import dev.candor.importers.draft.Entries;
import dev.candor.model.api.JobView;
import dev.candor.model.document.Document;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobState;
import dev.candor.model.text.Words;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.cluster.JobRecords;
import dev.candor.slurm.command.Getopt;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmError;
import dev.candor.slurm.request.Batch;
import dev.candor.slurm.request.BatchScript;
import dev.candor.slurm.request.GangArray;
import dev.candor.slurm.request.Invocation;
import dev.candor.slurm.request.JobOptionTable;
import dev.candor.slurm.request.Submitter;
import dev.candor.slurm.request.Unavailable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Submits a batch script. */
public final class Sbatch implements SlurmCommand {
  @Override
  public String usage() {
    return "[OPTION...] [SCRIPT [ARGUMENT...]]";
  }

  @Override
  public Getopt getopt() {
    return JobOptionTable.SBATCH;
  }

  @Override
  public Map<String, String> refused() {
    return JobOptionTable.REFUSED;
  }

  @Override
  public Options parse(List<String> words) {
    return getopt().parseUpToCommand(words, 0);
  }

  @Override
  public int run(Session session, Options typed) throws InterruptedException {
    if (typed.has("wrap") && !typed.operands().isEmpty()) {
      throw new SlurmError("Script arguments not permitted with --wrap option");
    }
    List<String> words =
        !typed.operands().isEmpty() ? typed.operands() : List.of(typed.has("wrap") ? "wrap" : "-");
    BatchScript script =
        new BatchScript(
            typed
                .text("wrap")
                .map(command -> "#!/bin/sh\n" + command + "\n")
                .orElseGet(() -> read(session, words.getFirst())));
    Options options = script.options(session.env(), typed);
    try {
      Batch batch = script.job(options, words, Invocation.of(session), false);
      batch
          .file()
          .put("workdir", session.folder().resolve(options.text("chdir").orElse("")).toString());
      if (options.has("test-only")) {
        return new Submitter(session)
            .forecast("sbatch", batch instanceof GangArray gangs ? gangs.first() : batch.file());
      }
      List<JobView> jobs =
          switch (batch) {
            case Batch.OneJob(Entries file) ->
                List.of(new Submitter(session).submit(file, options));
            case GangArray gangs -> gangs.submit(session, options);
          };
      JobView accepted = jobs.getFirst();
      accepted.warnings().forEach(warning -> session.tell("sbatch: warning: " + warning));
      tellOfMail(session, options, accepted);
      if (!options.has("quiet")) {
        session.print(
            options.has("parsable") ? accepted.id() : "Submitted batch job " + accepted.id());
      }
      int code = 0;
      for (JobView job : options.has("wait") ? jobs : List.<JobView>of()) {
        code = Math.max(code, await(session, job));
      }
      return code;
    } catch (Unavailable fault) {
      throw fault.after("Batch job submission failed");
    }
  }

  private static String read(Session session, String file) {
    if (file.equals(":")) {
      throw new SlurmError(
          "Candor takes no heterogeneous job from sbatch; write a job file with groups");
    }
    try (InputStream input =
        file.equals("-") ? session.in() : Files.newInputStream(session.folder().resolve(file))) {
      return Document.read(input, Document.MAX_BYTES);
    } catch (IOException _) {
      throw new SlurmError("Unable to open file " + file);
    } catch (InvalidInput fault) {
      throw new SlurmError(fault.in(file));
    }
  }

  /** The script's exit code, of an array the highest, or 1 if it did not end by itself. */
  private static int await(Session session, JobView accepted) throws InterruptedException {
    CandorClient client = session.client();
    JobView job = accepted;
    while (!job.state().hasEnded()) {
      job = session.patiently(() -> client.awaitJob(accepted.id(), Duration.ofMinutes(1))).value();
    }
    List<FoundJob> ended = List.of(FoundJob.whole(job));
    return job.state() == JobState.SUCCEEDED
        ? 0
        : session.patiently(() -> new JobRecords(client).all(ended)).stream()
            .flatMap(record -> record.run().stream().limit(1))
            .mapToInt(attempt -> Objects.requireNonNullElse(attempt.exitCode(), 1))
            .reduce(1, Math::max);
  }

  /** Only an admin says where notices go, so a user must hear if that is not where they asked. */
  private static void tellOfMail(Session session, Options options, JobView job) {
    String asked = options.text("mail-user").orElse(job.user());
    if (job.options().containsKey("notify") && !asked.equals(job.user())) {
      List<String> places = session.client().whoami().value().noticesTo();
      if (places.stream().noneMatch(asked::equalsIgnoreCase)) {
        session.tell(
            "sbatch: warning: notices go to %s, and not to %s"
                .formatted(Words.list(places), asked));
      }
    }
  }
}
