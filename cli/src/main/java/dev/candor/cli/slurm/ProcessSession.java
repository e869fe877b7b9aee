package dev.candor.cli.slurm;

import dev.candor.cli.command.Context;
import dev.candor.cli.connect.ConnectionFlags;
import dev.candor.cli.connect.Retries;
import dev.candor.cli.jobs.Inherited;
import dev.candor.cli.steps.Console;
import dev.candor.cli.steps.LocalTerminal;
import dev.candor.cli.steps.MainStep;
import dev.candor.cli.steps.Signals;
import dev.candor.client.CandorClient;
import dev.candor.client.Step;
import dev.candor.model.job.Inheritance;
import dev.candor.model.step.StepMessage;
import dev.candor.slurm.command.Session;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This process, and the server that its variables name. */
public final class ProcessSession implements Session {
  private final Context context;
  private final Signals signals = new Signals();
  private @Nullable CandorClient client;

  public ProcessSession(Context context) {
    this.context = context;
  }

  @Override
  public Map<String, String> env() {
    return context.env();
  }

  @Override
  public Path folder() {
    return context.folder();
  }

  @Override
  public Clock clock() {
    return context.clock();
  }

  @Override
  public InputStream in() {
    return context.in();
  }

  @Override
  public void out(byte[] bytes) {
    context.out().write(bytes);
  }

  @Override
  public void err(byte[] bytes) {
    context.err().write(bytes);
  }

  @Override
  public synchronized CandorClient client() {
    if (client == null) {
      client = context.making(ConnectionFlags::new).client();
    }
    return client;
  }

  @Override
  public <T> T patiently(Supplier<T> request) throws InterruptedException {
    return new Retries(context).ask(request);
  }

  @Override
  public Inheritance inheritance(boolean withVariables) {
    return new Inherited(context).read(!withVariables, () -> true);
  }

  @Override
  public StepMessage.Open opening(StepMessage.Kind kind, List<String> command, boolean terminal) {
    return Console.request(context, kind, command, terminal);
  }

  @Override
  public Optional<Step> awaitMain(String job, StepMessage.Open open) throws InterruptedException {
    return MainStep.await(context, client(), job, open).map(MainStep::step);
  }

  @Override
  public StepMessage.Ended attach(Step step, boolean terminal) throws InterruptedException {
    return new Console(context, step, terminal).attachPassingInterrupts();
  }

  @Override
  public boolean hasTerminal() {
    return LocalTerminal.isWhole(context);
  }

  @Override
  public void onSignal(String name, Runnable action) {
    if (context.isSystem()) {
      signals.handle(name, action);
    }
  }
}
