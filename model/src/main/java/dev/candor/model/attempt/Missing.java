package dev.candor.model.attempt;

import dev.candor.model.text.Coded;

/** What a node lacks that another may have. The task spends no retry. */
public enum Missing implements Coded {
  /** The task's folder, or its user's right to enter it. */
  FOLDER,
  /** An account that the task may run under. */
  ACCOUNT,
  /** The port that was picked for its gang. The gang starts again with another, on any node. */
  PORT,
  /** The leave of its kubelet, as on a node whose disk is full. */
  ADMISSION;

  /** Whether the node would lack it the next time too. */
  public boolean lasts() {
    return this == FOLDER || this == ACCOUNT;
  }
}
