package dev.candor.model.attempt;

/**
 * What the evidence says of a failure. Later evidence may revise it.
 *
 * @param evidence one sentence, which everyone may read
 * @param excused whether the attempt spent no retry, though its end usually does
 */
public record Verdict(Blame blame, String evidence, boolean excused) {
  public String words() {
    return blame.words()
        + (excused ? ", so it does not count against the retries: " : ": ")
        + evidence;
  }
}
