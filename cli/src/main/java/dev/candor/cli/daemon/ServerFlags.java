package dev.candor.cli.daemon;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.ConnectionFlags;
import dev.candor.cli.connect.Trust;
import dev.candor.federation.member.ClusterMembership;
import dev.candor.kubernetes.Kubernetes;
import dev.candor.kubernetes.api.Access;
import dev.candor.model.job.JobId;
import dev.candor.model.text.Words;
import dev.candor.server.Server;
import dev.candor.server.SharedStore;
import dev.candor.server.loop.Orchestrator;
import dev.candor.server.notices.Destinations;
import dev.candor.server.routes.Membership;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags of a server, but for its data folder. */
final class ServerFlags {
  private static final class UrlReader implements ITypeConverter<URI> {
    @Override
    public URI convert(String text) {
      try {
        return ConnectionFlags.address(text);
      } catch (Failure fault) {
        throw new TypeConversionException(fault.getMessage());
      }
    }
  }

  private static final class ClusterName implements ITypeConverter<String> {
    @Override
    public String convert(String text) throws Exception {
      return Converters.of(JobId::clusterName).convert(text);
    }
  }

  private static final class NamespaceName implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (!text.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
        throw new TypeConversionException(
            Words.quote(text) + " is not a namespace; use up to 63 small letters, digits and -");
      }
      return text;
    }
  }

  private final Context context = Context.ofCommand();

  @Mixin private @Nullable ListenFlags listen;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Apply this configuration at start. Default: keep the stored one.")
  private @Nullable Path config;

  @Option(
      names = "--notices",
      paramLabel = "FILE",
      description = "Send notices to the mail server and the webhooks that this file describes.")
  private @Nullable String notices;

  @Option(
      names = "--database",
      paramLabel = "URL",
      description = ListenFlags.ABOUT_DATABASE + ". Default: SQLite in the data folder.")
  private @Nullable String database;

  @Option(
      names = "--advertise",
      paramLabel = "URL",
      converter = UrlReader.class,
      description =
          "Where the other servers on the database, and a federation's routers, reach this one. Default: that of --listen, with this host's name for a wildcard.")
  private @Nullable URI advertise;

  @Option(
      names = "--federation",
      paramLabel = "URL",
      description =
          "Join the federation whose store is this PostgreSQL database, written as for --database.")
  private @Nullable String federation;

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      converter = ClusterName.class,
      description = "This cluster's name in the federation, with which its jobs' ids begin there.")
  private @Nullable String cluster;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description =
          "Schedule the pods with schedulerName: candor, in the Kubernetes cluster of this file's current context.")
  private @Nullable Path kubeconfig;

  @Option(
      names = "--in-cluster",
      description =
          "Like --kubeconfig, for the Kubernetes cluster in which this server is a pod, using its service account.")
  private boolean inCluster;

  @Option(
      names = "--task-namespace",
      paramLabel = "NAME",
      converter = NamespaceName.class,
      description =
          "Where submitted tasks with an image run as pods. Default: the namespace of the context, or of this pod.")
  private @Nullable String taskNamespace;

  /** Trust in all who show this server's certificate, or one from the same chain. */
  Optional<Path> ownCertificateFile() {
    return listen().certificate().map(context.folder()::resolve);
  }

  Optional<SSLContext> ownCertificate() {
    return listen().certificate().map(file -> Trust.in(context, file));
  }

  Server start(Path data, Optional<SSLContext> trust) {
    return Server.start(
        listen()
            .options(
                data,
                config,
                sharedStore(trust),
                notices == null ? Destinations.NONE : listen().read(notices, Destinations::parse)),
        joining(),
        kubernetes());
  }

  private @Nullable Orchestrator kubernetes() {
    if (kubeconfig == null && !inCluster) {
      if (taskNamespace != null) {
        throw listen().usage("--task-namespace goes with --kubeconfig or --in-cluster");
      }
      return null;
    }
    if (kubeconfig != null && inCluster) {
      throw listen().usage("give --kubeconfig or --in-cluster, and not both");
    }
    return new Kubernetes(
        kubeconfig == null
            ? Access.inCluster(context.env(), Access.ACCOUNT_FOLDER)
            : Access.ofKubeconfig(context.folder().resolve(kubeconfig)),
        taskNamespace);
  }

  private @Nullable SharedStore sharedStore(Optional<SSLContext> trust) {
    if (database == null) {
      if (advertise != null && federation == null) {
        throw listen()
            .usage("--advertise is for servers that share a --database, or join a --federation");
      }
      return null;
    }
    return new SharedStore(
        listen().database("--database", database),
        advertise,
        trust.or(this::ownCertificate).orElse(null));
  }

  private Membership.@Nullable Joining joining() {
    if (federation == null && cluster == null) {
      return null;
    }
    if (federation == null || cluster == null) {
      throw listen().usage("--federation and --cluster go together");
    }
    return ClusterMembership.joining(
        listen().database("--federation", federation), cluster, advertise);
  }

  private ListenFlags listen() {
    return requireNonNull(listen);
  }
}
