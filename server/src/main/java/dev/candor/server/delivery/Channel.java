package dev.candor.server.delivery;

import dev.candor.server.notices.Notice;

/** The way to one destination. One thread uses it. */
sealed interface Channel permits MailChannel, WebhookChannel {
  /** What has become of one notice. */
  sealed interface Result {
    /** It was taken. */
    record Sent() implements Result {}

    /** This one may be taken later, and others now. */
    record Deferred(String cause) implements Result {}

    /** This one will never be taken. */
    record Rejected(String cause) implements Result {}

    /** None can be taken now. */
    record Away(String cause) implements Result {}
  }

  Result send(Notice notice) throws InterruptedException;

  /** No more are to be sent for now. */
  void rest();
}
