package dev.candor.model.config;

import dev.candor.model.text.Coded;

/** How a leaf orders the jobs of different users. */
public enum QueueOrder implements Coded {
  FAIR,
  FIFO
}
