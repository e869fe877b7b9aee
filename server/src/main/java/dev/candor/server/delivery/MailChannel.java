package dev.candor.server.delivery;

import dev.candor.model.job.TaskCounts;
import dev.candor.model.text.Words;
import dev.candor.server.notices.Destinations;
import dev.candor.server.notices.Notice;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLContext;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jspecify.annotations.Nullable;

/** Sends notices as plain-text mail, over one connection for as long as there are more. */
final class MailChannel implements Channel {
  private static final int TIMEOUT_MILLIS = 20_000;

  private final Destinations.Mail server;
  private final @Nullable SSLContext trust;
  private @Nullable Session session;
  private @Nullable Transport connection;

  MailChannel(Destinations.Mail server, @Nullable SSLContext trust) {
    this.server = server;
    this.trust = trust;
  }

  @Override
  public Result send(Notice notice) {
    try {
      MimeMessage mail = compose(notice);
      connect().sendMessage(mail, mail.getAllRecipients());
      return new Result.Sent();
    } catch (AddressException unfit) {
      return new Result.Rejected(words(unfit));
    } catch (MessagingException fault) {
      rest();
      if (fault.getNextException() instanceof SMTPAddressFailedException refusal) {
        return refusal.getReturnCode() >= 500
            ? new Result.Rejected(words(refusal))
            : new Result.Deferred(words(refusal));
      }
      // It may be this mail that the server dislikes, and that must not hold up the rest.
      return fault instanceof SMTPSendFailedException refusal
              && !refusal.getCommand().startsWith("MAIL")
          ? new Result.Deferred(words(fault))
          : new Result.Away(words(fault));
    }
  }

  private static String words(MessagingException fault) {
    Exception cause = Objects.requireNonNullElse(fault.getNextException(), fault);
    return String.valueOf(cause.getMessage()).strip();
  }

  private MimeMessage compose(Notice notice) throws MessagingException {
    MimeMessage mail = new MimeMessage(session());
    mail.setFrom(new InternetAddress(server.from(), true));
    mail.setRecipient(MimeMessage.RecipientType.TO, new InternetAddress(notice.to(), true));
    mail.setSubject(
        Words.printable("[Candor] %s: %s".formatted(notice.text(), notice.name())), "UTF-8");
    mail.setHeader(
        "Date", DateTimeFormatter.RFC_1123_DATE_TIME.format(notice.at().atOffset(ZoneOffset.UTC)));
    mail.setHeader("Auto-Submitted", "auto-generated");
    mail.setText(body(notice), "UTF-8");
    mail.saveChanges();
    // The same if it is sent again after a failover, so that a mailbox can drop the repeat.
    mail.setHeader(
        "Message-ID",
        "<" + notice.id() + server.from().substring(server.from().indexOf('@')) + ">");
    return mail;
  }

  private static String body(Notice notice) {
    StringBuilder body = new StringBuilder(notice.text()).append(".\n\n");
    BiConsumer<String, @Nullable Object> line =
        (label, value) -> {
          if (value != null) {
            body.append("%-9s%s\n".formatted(label, Words.printable(value.toString())));
          }
        };
    line.accept("name", notice.name());
    line.accept("queue", notice.queue());
    line.accept("when", notice.at().truncatedTo(ChronoUnit.SECONDS));
    line.accept(notice.tasks() == null ? "what" : "cause", notice.message());
    line.accept("verdict", notice.verdict());
    TaskCounts tasks = notice.tasks();
    if (tasks != null && tasks.total() > 1) {
      line.accept(
          "tasks",
          "%s of %s succeeded, and %s failed"
              .formatted(tasks.succeeded(), tasks.total(), tasks.failed()));
    }
    return body.append("\nFor more: candor why ").append(notice.job()).append('\n').toString();
  }

  /** At first use, since it is slow to start. */
  private Session session() {
    if (session == null) {
      Properties settings = new Properties();
      for (String wait : List.of("connectiontimeout", "timeout", "writetimeout")) {
        settings.put("mail.smtp." + wait, TIMEOUT_MILLIS);
      }
      settings.put("mail.smtp.starttls.enable", server.tls() == Destinations.Tls.STARTTLS);
      settings.put("mail.smtp.starttls.required", server.tls() == Destinations.Tls.STARTTLS);
      settings.put("mail.smtp.ssl.enable", server.tls() == Destinations.Tls.IMPLICIT);
      settings.put("mail.smtp.ssl.checkserveridentity", true);
      settings.put("mail.smtp.socketFactory.fallback", false);
      settings.put("mail.smtp.auth", server.login() != null);
      settings.put("mail.from", server.from());
      if (trust != null) {
        settings.put("mail.smtp.ssl.socketFactory", trust.getSocketFactory());
      }
      session = Session.getInstance(settings);
    }
    return session;
  }

  private Transport connect() throws MessagingException {
    if (connection == null) {
      Transport fresh = session().getTransport("smtp");
      fresh.connect(server.host(), server.port(), server.login(), server.password());
      connection = fresh;
    }
    return connection;
  }

  @Override
  public void rest() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (MessagingException _) {
      // All that it had taken is safe.
    } finally {
      connection = null;
    }
  }

  @Override
  public String toString() {
    return server.toString();
  }
}
