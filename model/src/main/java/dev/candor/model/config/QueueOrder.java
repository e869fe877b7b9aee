package dev.candor.model.config;

import dev.candor.model.text.Coded;

/** How a leaf orders jobs of equal priority. */
public enum QueueOrder implements Coded {
  FAIR,
  FIFO
}
