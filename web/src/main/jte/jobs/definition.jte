@import dev.candor.model.api.JobView
@import dev.candor.model.job.Dependency
@import dev.candor.web.jobs.JobPage
@import dev.candor.web.words.Text
@param JobView job
<section id="definition" class="card">
  <h2>What was asked</h2>
  <dl>
    <dt>Priority</dt><dd>${job.priority()}</dd>
    @if(job.gang())<dt>Gang</dt><dd>All of its tasks start together</dd>@endif
    @if(job.service())<dt>Service</dt><dd>It is restarted whenever it ends</dd>@endif
    @for(var dependency : Dependency.byKey(job.dependencies(), Dependency::words).entrySet())
      <dt>${Text.label(dependency.getKey())}</dt><dd>@template.parts.prose(Text.jobs(dependency.getValue()), Text.named(job))</dd>
    @endfor
    @for(var term : job.terms().entrySet())
      <dt>${Text.label(term.getKey())}</dt><dd>${Text.clip(term.getValue(), 500)}</dd>
    @endfor
    @if(!job.labels().isEmpty())<dt>Labels</dt><dd>${Text.pairs(job.labels())}</dd>@endif
    @for(JobView.Group group : job.groups().stream().limit(JobPage.GROUPS).toList())
      @if(!group.name().isEmpty())<dt class="part">Group</dt><dd class="part"><b>${group.name()}</b></dd>@endif
      <dt>Tasks</dt><dd>${Text.number(group.count())}${group.count() == 1 ? ", with" : ", each with"} ${Text.amounts(group.resources())}</dd>
      <dt>Time limit</dt><dd>${group.timeLimitSeconds() == null ? "none" : Text.seconds(group.timeLimitSeconds())}</dd>
      @if(group.retries() > 0)<dt>Retries</dt><dd>${group.retries()}</dd>@endif
      @if(!group.nodeSelector().isEmpty())<dt>Nodes with</dt><dd>${Text.pairs(group.nodeSelector())}</dd>@endif
      @if(group.image() != null)<dt>Image</dt><dd>${Text.clip(group.image(), 500)}</dd>@endif
      @if(group.command() != null && !group.command().isEmpty())<dt>Command</dt><dd><code>${JobPage.command(group.command())}</code></dd>@endif
    @endfor
  </dl>
  @if(job.groups().size() > JobPage.GROUPS)
    <p class="soft">And ${Text.count(job.groups().size() - JobPage.GROUPS, "more group")}, which <code>candor status ${job.id()}</code> lists.</p>
  @endif
</section>
