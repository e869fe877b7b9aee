@import dev.candor.model.api.AttemptView
@import dev.candor.model.api.JobView
@import dev.candor.model.attempt.Termination
@import dev.candor.web.jobs.JobPage
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@import java.util.List
@import java.util.stream.Stream
@param Visit visit
@param JobPage page
!{JobView job = page.job();}
<section id="attempts" class="card">
  <h2>Attempts</h2>
  <table class="timeline">
    <thead><tr><th>Attempt</th><th>Node</th>@template.parts.axis(page.timeline())<th>End</th><th class="number">Ran</th></tr></thead>
    @for(JobPage.Row row : page.rows())
      !{AttemptView attempt = row.attempt(); String name = "task " + attempt.task() + (attempt.attempt() == 1 ? "" : ", attempt " + attempt.attempt());}
      <tr>
        <td class="tight">
          <a href="${page.linkTo(visit, attempt.task(), attempt.attempt())}">${name}</a>
        </td>
        <td class="tight"><a href="${Link.node(attempt.node(), Link.clusterOf(job.id()))}">${Text.clip(attempt.node(), 30)}</a></td>
        <td class="row">
          @template.parts.lane(row.waited(), List.of(row.ran()))
          @if(attempt.message() != null && attempt.termination() != Termination.SUCCEEDED)
            <small>@template.parts.prose(attempt.message(), Stream.ofNullable(attempt.forJob()).toList())${attempt.lost() == null ? "" : "; it lost " + attempt.lost()}</small>
          @endif
          @if(attempt.verdict() != null)
            <small>${Text.sentence(attempt.verdict().words())}</small>
          @endif
          !{Double paused = attempt.usage().pausedSeconds();}
          @if(paused != null)
            <small>Paused for ${Text.seconds(paused)} while its node was cut off</small>
          @endif
        </td>
        <td class="tight">@template.parts.tag(Badge.of(attempt.termination()))</td>
        <td class="number tight">${Text.span(attempt.startedAt(), attempt.endedAt())}</td>
      </tr>
    @endfor
  </table>
  <small>Time counts from the submit. A thin line is waiting, and a bar is a run.</small>
  @template.parts.pager(visit, page.next(), "First", "Later attempts")
</section>
