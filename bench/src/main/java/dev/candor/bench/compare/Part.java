package dev.candor.bench.compare;

import dev.candor.bench.compare.Peers.Peer;
import java.util.Set;

/** What can be compared. */
enum Part {
  ARRAY,
  JOBS,
  START,
  COMMANDS,
  MEMORY,
  PLACEMENT;

  /** Those that its targets name. */
  Set<Peer> rivals() {
    return switch (this) {
      case ARRAY -> Set.of(Peer.SLURM, Peer.XARGS);
      case JOBS -> Set.of();
      case COMMANDS -> Set.of(Peer.NOMAD, Peer.SLURM);
      case START, MEMORY -> Set.of(Peer.NOMAD);
      case PLACEMENT -> Set.of(Peer.YARN);
    };
  }
}
