@import dev.candor.model.api.JobView
@import dev.candor.model.protocol.OutputStreamName
@import dev.candor.model.text.Coded
@import dev.candor.web.draw.Breakdown
@import dev.candor.web.draw.Meter
@import dev.candor.web.jobs.JobList
@import dev.candor.web.jobs.JobPage
@import dev.candor.web.jobs.Use
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@param Visit visit
@param JobPage page
!{JobView job = page.job(); JobView.Waiting waiting = job.waiting(); String address = Link.job(job.id());}
@template.parts.layout(visit = visit, title = "Job " + job.id() + " (" + job.name() + ")", section = "Jobs", live = !job.state().hasEnded(), body = @`
<header class="heading">
  <div>
    <h1><span class="id">Job ${job.id()}</span> ${job.name()} <span id="state">@template.parts.tag(Badge.of(job.state()))</span></h1>
    <p>Submitted @template.parts.time(job.submittedAt()) by <a href="${Link.user(job.user())}">${job.user()}</a> to <a href="${Link.queue(job.queue(), Link.clusterOf(job.id()))}">${job.queue()}</a> · ${Text.count(job.tasks().total(), "task")} ${job.groups().size() == 1 ? "of" : "in"} ${JobList.request(job)}</p>
  </div>
  @if(!job.state().hasEnded() && !page.isStopping() && visit.controls(job))
    <div class="actions">
      @if(waiting != null)
        @template.parts.form(visit = visit, action = address + (page.isHeld() ? "/release" : "/hold"), body = @`<button>${page.isHeld() ? "Release" : "Hold"}</button>`)
      @endif
      <button id="ask-cancel" class="danger" data-opens="cancel">Cancel…</button>
      <dialog id="cancel" class="card" aria-label="Cancel the job" data-keep>
        <h2>Cancel job ${job.id()}?</h2>
        <p>Its running tasks are stopped, and jobs that need its success are cancelled too.</p>
        @template.parts.form(visit = visit, action = address + "/cancel", body = @`
          <button class="danger">Cancel the job</button>
          <button type="button" data-closes autofocus>Keep it</button>
        `)
      </dialog>
    </div>
  @endif
</header>
@for(String warning : job.warnings())<p class="notice bad">${warning}</p>@endfor
@if(waiting != null)
  !{Badge reason = Badge.of(waiting.reason());}
  <section id="verdict" class="card verdict ${reason.tone().code()}">
    <h2>${reason.words()} @template.parts.tag(reason) <small>for ${Text.span(waiting.since(), null)}</small></h2>
    <p>@template.parts.prose(waiting.message(), Text.named(job))</p>
  </section>
@elseif(job.message() != null)
  <section id="verdict" class="card verdict ${Badge.of(job.state()).tone().code()}">
    <h2>${page.isStopping() ? "It is stopping" : Badge.of(job.state()).words()}</h2>
    <p>@template.parts.prose(job.message(), Text.named(job))</p>
    @if(page.isStopping())
      <p>It has ${Text.count(job.tasks().running(), "task")} left. A task that does not stop within its grace of ${String.valueOf(job.options().get("grace"))} is killed.</p>
    @endif
  </section>
@endif
@template.jobs.failures(visit, page)
<div id="why-${page.situation()}" class="why" hx-get="${address}/why" hx-trigger="load, refresh" hx-swap="morph-children" data-live="${job.state().hasEnded() ? null : "true"}" data-keep>
  @if(waiting != null)
    <p class="card soft">Working out <a href="${address}/why">the forecast, and what would help</a>…</p>
  @endif
</div>
<div class="columns">
  !{Breakdown waits = Breakdown.ofWaits(job.waitedSeconds());}
  <section id="waited" class="card">
    <h2>Time spent waiting <small>${Text.seconds(waits.total())}</small></h2>
    @if(waits.parts().isEmpty())<p class="soft">It has not had to wait.</p>@else@template.parts.breakdown(waits)@endif
  </section>
  @if(!page.rows().isEmpty())
    <section id="use" class="card">
      <h2>Use against request @if(page.next() != null || visit.parameter("cursor") != null)<small>of the attempts listed</small>@endif</h2>
      @if(page.uses().isEmpty())<p class="soft">Nothing has been measured.</p>@endif
      @for(Use use : page.uses())
        !{Meter meter = use.meter();}
        <p class="use"><span><b>${meter.resource()}</b> ${Text.amount(meter.resource(), meter.used())} ${use.measure()}</span> <span class="soft">${meter.capacity() == 0 ? "none asked" : meter.percent() + " of " + Text.amount(meter.resource(), meter.capacity()) + " asked"}</span></p>
        @if(meter.capacity() > 0)@template.parts.meter(meter)@endif
      @endfor
    </section>
  @endif
</div>
@template.jobs.tasks(visit, page)
@if(!page.rows().isEmpty())
  @template.jobs.attempts(visit, page)
@endif
@if(page.followed() != null)
  !{JobPage.Followed followed = page.followed();}
  <%-- An update must not move what is being read, even to a later attempt. --%>
  <section id="output" class="card" data-keep>
    <h2>Output <small>task ${followed.task()}, ${followed.number() == null ? "latest attempt" : "attempt " + followed.number()}</small></h2>
    <div class="streams">
      @for(String stream : Coded.codes(OutputStreamName.class))
        <h3>${stream} <a href="${page.output(stream)}">As plain text</a></h3>
        <pre class="output" role="log" aria-label="${stream}" tabindex="0" data-source="${page.output(stream)}" data-ended="${followed.ended() ? "true" : null}"></pre>
        <small role="status"></small>
      @endfor
    </div>
  </section>
@elseif(visit.parameter("task") != null && visit.owns(job))
  <p id="no-output" class="notice">Task ${visit.parameter("task")} has no such attempt, and so no output.</p>
@endif
@template.jobs.definition(job)
`)
