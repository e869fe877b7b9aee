package dev.candor.model.node;

import dev.candor.model.text.Coded;

/** Only a node that is up takes new tasks. */
public enum NodeState implements Coded {
  UP,
  DRAINING,
  DOWN
}
