@import dev.candor.model.api.JobView
@import dev.candor.model.job.JobState
@import dev.candor.web.jobs.JobPage
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@param Visit visit
@param JobPage page
!{JobView job = page.job(); String address = Link.job(job.id());}
@if(!job.state().hasEnded() && !page.isStopping() && visit.controls(job))
  <div class="actions">
    @if(job.waiting() != null)
      @template.parts.form(visit = visit, action = address + (page.isHeld() ? "/release" : "/hold"), body = @`<button>${page.isHeld() ? "Release" : "Hold"}</button>`)
    @endif
    @if(page.cancelsByTask())
      <button id="ask-cancel-tasks" data-opens="cancel-tasks">Cancel tasks…</button>
      <dialog id="cancel-tasks" class="card" aria-label="Cancel some tasks" data-keep>
        <h2>Cancel some tasks of job ${job.id()}?</h2>
        <p>They are cancelled whether they run or wait. The other tasks go on.</p>
        @template.parts.form(visit = visit, action = address + "/cancel-tasks", body = @`
          <label>Tasks<input name="task" placeholder="such as 3,5-7" autocomplete="off" required autofocus></label>
          <button class="danger">Cancel these tasks</button>
          <button type="button" data-closes>Keep them</button>
        `)
      </dialog>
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
@elseif(job.state().hasEnded() && job.state() != JobState.SUCCEEDED && visit.owns(job) && page.canRunAgain())
  !{boolean whole = job.gang() || job.tasks().total() == 1;}
  <div class="actions">
    <button id="ask-retry" data-opens="retry">Retry…</button>
    <dialog id="retry" class="card" aria-label="Retry the job" data-keep>
      <h2>Retry job ${job.id()}?</h2>
      <p>${whole ? "It is submitted again" : "Its tasks that did not succeed are submitted again, with the same numbers,"} as a new job.</p>
      @if(job.inheritEnv())
        <p>It ran with the variables of ${job.user()}'s shell, which are not kept. So ${job.user()} must retry it from such a shell:</p>
        <pre><code>candor retry ${job.id()}</code></pre>
        <button type="button" data-closes autofocus>Close</button>
      @else
        @template.parts.form(visit = visit, action = address + "/retry", body = @`
          @if(!job.dependencies().isEmpty())<p class="hint">If a job that it depends on has failed, this is refused. <code>candor retry ${job.id()} --force</code> goes without that job.</p>@endif
          @if(!whole)<label>Or just these tasks<input name="task" placeholder="such as 3,5-7" autocomplete="off"></label>@endif
          <button class="primary">Retry</button>
          <button type="button" data-closes autofocus>Leave it</button>
        `)
      @endif
    </dialog>
  </div>
@endif
