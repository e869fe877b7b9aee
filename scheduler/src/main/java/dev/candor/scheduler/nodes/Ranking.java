package dev.candor.scheduler.nodes;

import java.util.PriorityQueue;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * The nodes in order of a score, as a tournament tree. It catches up when it is read, and scores
 * again only the nodes that have changed.
 */
public final class Ranking {
  /** The score of a node that is of no use. */
  public static final double OUT = Double.POSITIVE_INFINITY;

  private final Nodes nodes;
  private final ToDoubleFunction<KnownNode> scoring;

  /** By the node's index. Its length is the number of leaves, a power of two. */
  private final double[] scores;

  /** The best node under each branch. Branch n has the children 2n and 2n + 1. */
  private final int[] winners;

  private long position;

  /** It lasts as long as the layout of the nodes. */
  Ranking(Nodes nodes, ToDoubleFunction<KnownNode> scoring) {
    this.nodes = nodes;
    this.scoring = scoring;
    this.position = nodes.journalEnd();
    int leaves = Integer.highestOneBit(Math.max(1, 2 * nodes.all().size() - 1));
    scores = new double[leaves];
    winners = new int[2 * leaves];
    for (int index = 0; index < leaves; index++) {
      scores[index] = index < nodes.all().size() ? scoring.applyAsDouble(nodes.at(index)) : OUT;
      winners[leaves + index] = index;
    }
    for (int branch = leaves - 1; branch > 0; branch--) {
      winners[branch] = play(branch);
    }
  }

  /** Offers the nodes, lowest score first and then by index, until the visitor returns false. */
  public void visit(Predicate<KnownNode> visitor) {
    nodes.changedSince(position, this::update);
    position = nodes.journalEnd();
    if (scores[winners[1]] == OUT || !visitor.test(nodes.at(winners[1]))) {
      return;
    }
    PriorityQueue<Integer> branches =
        new PriorityQueue<>((one, other) -> compare(winners[one], winners[other]));
    int branch = 1;
    do {
      // What is left of a branch without its winner: the losers along the winner's way up.
      for (int at = scores.length + winners[branch]; at > branch; at /= 2) {
        if (scores[winners[at ^ 1]] != OUT) {
          branches.add(at ^ 1);
        }
      }
      if (branches.isEmpty()) {
        return;
      }
      branch = branches.remove();
    } while (visitor.test(nodes.at(winners[branch])));
  }

  /** For a node that is being visited. */
  public double score(KnownNode node) {
    return scores[node.index()];
  }

  private int compare(int one, int other) {
    return scores[one] == scores[other]
        ? Integer.compare(one, other)
        : Double.compare(scores[one], scores[other]);
  }

  private void update(KnownNode node) {
    int index = node.index();
    double score = scoring.applyAsDouble(node);
    if (score == scores[index]) {
      return;
    }
    scores[index] = score;
    for (int branch = (scores.length + index) / 2; branch > 0; branch /= 2) {
      int winner = play(branch);
      if (winner == winners[branch] && winner != index) {
        return;
      }
      winners[branch] = winner;
    }
  }

  private int play(int branch) {
    int left = winners[2 * branch];
    int right = winners[2 * branch + 1];
    return scores[left] <= scores[right] ? left : right;
  }
}
