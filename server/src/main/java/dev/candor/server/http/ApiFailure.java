package dev.candor.server.http;

import dev.candor.model.api.Problem;
import dev.candor.model.job.JobNaming;
import dev.candor.model.text.Message;
import dev.candor.scheduler.Refusal;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** A request that is answered with a problem document. */
public class ApiFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final int line;
  private final transient Message detail;
  private final @Nullable String job;

  public ApiFailure(int status, String detail) {
    this(status, Message.plain(detail));
  }

  /** A cluster's refusal, in which jobs have their final ids. */
  public ApiFailure(int status, String detail, int line, @Nullable String job) {
    this(status, Message.plain(detail), line, job);
  }

  public ApiFailure(int status, Message detail) {
    this(status, detail, 0, null);
  }

  /** The line is one of the request's body, or 0. */
  public ApiFailure(int status, Message detail, int line, @Nullable String job) {
    super(detail.text(), null, false, false);
    this.detail = detail;
    this.status = status;
    this.line = line;
    this.job = job;
  }

  /** Another server's answer, in which jobs have their final ids. */
  public static ApiFailure passedOn(Problem problem) {
    return new ApiFailure(problem.status(), problem.detail(), 0, problem.job());
  }

  /** The scheduler's refusal, at this line of the body. */
  public static ApiFailure of(Refusal refusal, int line) {
    int status =
        switch (refusal.kind()) {
          case INVALID, UNKNOWN_DEPENDENCY -> 400;
          case FORBIDDEN -> 403;
          case UNKNOWN_NODE -> 404;
          case CONFLICT -> 409;
        };
    return new ApiFailure(status, refusal.explanation(), line, null);
  }

  public final Problem problem() {
    return problem(JobNaming.LOCAL);
  }

  final Problem problem(JobNaming naming) {
    return new Problem(
        "about:blank",
        HttpStatus.getMessage(status),
        status,
        naming.words(detail),
        line > 0 ? line : null,
        detail.references().isEmpty() ? job : naming.id(detail.references().getFirst().job()));
  }
}
