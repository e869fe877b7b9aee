package dev.candor.cli.daemon;

import dev.candor.cli.command.Cleanup;
import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.ClientFile;
import dev.candor.cli.connect.Trust;
import dev.candor.cli.vouch.VouchSocket;
import dev.candor.client.CandorClient;
import javax.net.ssl.SSLContext;
import picocli.CommandLine.Command;

@Command(
    name = "vouch",
    header = "CANDOR_TOKEN=$(cat voucher.token) candor vouch",
    description = {
      "Let every account of this machine use the cluster as itself, with no token.",
      "",
      "Run it as root. It reads a token with the role voucher from CANDOR_TOKEN, and the server's address from /etc/candor/client.yaml, as the users' commands do."
    })
public final class VouchCommand extends DaemonCommand {
  @Override
  void run(Cleanup cleanup) throws InterruptedException {
    ClientFile machine =
        ClientFile.machine(context)
            .orElseThrow(
                () ->
                    new Failure(
                        "commands find this daemon by %s, which is missing; write 'server: https://HOST:7420' there"
                            .formatted(ClientFile.ofMachine(context))));
    String token =
        context
            .variable("CANDOR_TOKEN")
            .map(String::strip)
            .filter(word -> word.matches("[!-~]+"))
            .orElseThrow(
                () ->
                    new Failure(
                        "set CANDOR_TOKEN to a token from 'candor token create --user MACHINE --role voucher'"));
    SSLContext trust = machine.caFile() == null ? null : Trust.in(context, machine.caFile());
    CandorClient server = new CandorClient(machine.servers(), token, trust, _ -> {});
    cleanup.start(() -> VouchSocket.open(machine.socket(), server), VouchSocket::close).serve();
  }
}
