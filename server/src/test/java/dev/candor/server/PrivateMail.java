package dev.candor.server;

import dev.candor.testkit.Needs;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A real SMTP server on loopback, aiosmtpd, which keeps what it takes in a folder. */
final class PrivateMail implements AutoCloseable {
  private static final String HANDLER =
      """
      from aiosmtpd.handlers import Mailbox
      from aiosmtpd.smtp import AuthResult

      class Picky(Mailbox):
          async def handle_RCPT(self, server, session, envelope, address, options):
              if address.startswith(("gone", "full")):
                  return "550 no such mailbox" if address.startswith("gone") else "452 mailbox is full"
              envelope.rcpt_tos.append(address)
              return "250 OK"

          async def auth_LOGIN(self, server, arguments):
              given = [await server.challenge_auth(part) for part in ("Username:", "Password:")]
              return AuthResult(success=given == [b"candor", b"pw"], handled=False)
      """;

  final int port;
  private final Path folder;
  private Process process;

  /** It has not started yet. */
  PrivateMail(Path folder) throws IOException {
    Needs.that(
        Files.exists(Path.of("/usr/lib/python3/dist-packages/aiosmtpd")),
        "a mail server; install the package python3-aiosmtpd");
    this.folder = folder;
    Files.writeString(folder.resolve("picky.py"), HANDLER);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
  }

  void start(String... flags) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of("/usr/bin/python3", "-m", "aiosmtpd", "-n", "-l", "127.0.0.1:" + port));
    Collections.addAll(command, flags);
    Collections.addAll(command, "-c", "picky.Picky", "mail");
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("mail.log").toFile())
            .start();
    Running.eventually(this::listens);
  }

  private boolean listens() {
    try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  /** Each as its recipients, its subject and its text, on lines of their own. */
  List<String> taken() {
    try (Stream<Path> files = Files.list(folder.resolve("mail/new"))) {
      List<String> mails = new ArrayList<>();
      for (Path file : files.toList()) {
        MimeMessage mail =
            new MimeMessage(null, new ByteArrayInputStream(Files.readAllBytes(file)));
        mails.add(
            mail.getHeader("X-RcptTo", ",") + "\n" + mail.getSubject() + "\n" + mail.getContent());
      }
      return mails;
    } catch (IOException | MessagingException fault) {
      throw new AssertionError(fault);
    }
  }

  @Override
  public void close() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }
}
