package dev.candor.slurm.request;

import dev.candor.importers.draft.Entries;

/** What a batch script becomes. */
public sealed interface Batch permits Batch.OneJob, GangArray {
  /** The job file, or what those of all its jobs share. */
  Entries file();

  /** Any script but an array whose elements span nodes. */
  record OneJob(Entries file) implements Batch {}
}
