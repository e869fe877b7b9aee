package dev.candor.agent.hook;

import dev.candor.agent.process.Account;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.model.job.Submitter;
import dev.candor.model.text.Words;
import java.util.Optional;
import java.util.function.Function;

/**
 * Decides whose account a task runs under.
 *
 * @param agent the agent's own
 * @param anyUser whether to run the jobs that would otherwise be refused
 * @param accounts finds one on this node by its name
 */
public record AccountPolicy(
    Account agent, boolean anyUser, Function<String, Optional<Account>> accounts) {
  public static AccountPolicy of(boolean anyUser) {
    return new AccountPolicy(Account.current(), anyUser, new RecentAccounts()::named);
  }

  Account choose(Submitter submitter) throws LaunchFailure {
    return agent.isRoot() ? chooseAsRoot(submitter) : chooseAsUser(submitter);
  }

  private Account chooseAsRoot(Submitter submitter) throws LaunchFailure {
    Optional<Account> theirs = accounts.apply(submitter.user());
    if (submitter.admin()) {
      return theirs.orElse(agent);
    }
    if (theirs.isPresent() && !theirs.get().isRoot()) {
      return theirs.get();
    }
    if (anyUser) {
      return accounts
          .apply("nobody")
          .orElseThrow(
              () ->
                  LaunchFailure.noAccount(
                      "this node has no account \"nobody\", which --any-user needs"));
    }
    String obstacle =
        theirs.isEmpty()
            ? "this node has no account " + Words.quote(submitter.user()) + "; create it, or"
            : "only an admin's job may run as root; submit as another user, or";
    throw LaunchFailure.noAccount(
        obstacle + " start the agent with --any-user to run such jobs as nobody");
  }

  /** A task can read all that the agent can, its token included. */
  private Account chooseAsUser(Submitter submitter) throws LaunchFailure {
    if (anyUser || submitter.admin() || submitter.user().equals(agent.name())) {
      return agent;
    }
    throw LaunchFailure.noAccount(
        "this node's agent runs as %s and takes only that user's and admins' jobs; start it as root, or with --any-user to run those of %s under its own account"
            .formatted(Words.quote(agent.name()), Words.quote(submitter.user())));
  }
}
