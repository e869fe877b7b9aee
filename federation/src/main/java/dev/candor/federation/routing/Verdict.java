package dev.candor.federation.routing;

import dev.candor.federation.calls.NoAnswer;
import dev.candor.federation.member.Offer;
import dev.candor.model.text.Durations;
import dev.candor.server.http.ApiFailure;

/** What a router has learnt of one cluster, for one job file. */
sealed interface Verdict {
  /** To follow the cluster's name. */
  String words();

  /** It has tried the file. */
  record Offered(Offer offer) implements Verdict {
    @Override
    public String words() {
      Double start = offer.startInSeconds();
      String load = "; its load is %s%%".formatted(Math.round(100 * Preference.load(offer.load())));
      return switch (offer.fit()) {
        case NEVER -> "could not run it (" + offer.cause() + ")";
        case NODES_UNAVAILABLE -> "has no node up for it (" + offer.cause() + ")";
        case RUNS -> {
          if (start == null) {
            yield "would have it wait"
                + (offer.cause() == null ? "" : ", with no forecast (" + offer.cause() + ")")
                + load;
          }
          yield (start == 0
                  ? "would start it at once"
                  : "would start it in " + Durations.format(Math.round(start * 1_000)))
              + load;
        }
      };
    }
  }

  /** It would not take the file. */
  record Refused(ApiFailure refusal) implements Verdict {
    @Override
    public String words() {
      return "refuses it (" + refusal.getMessage() + ")";
    }
  }

  /** It was asked in vain. */
  record Silent(NoAnswer failure) implements Verdict {
    @Override
    public String words() {
      return failure.account();
    }
  }

  /** It may not have the file, or another had already won. */
  record Unasked(String words) implements Verdict {}
}
