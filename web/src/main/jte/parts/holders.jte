@import dev.candor.model.api.WhyView
@import dev.candor.web.words.Text
@import java.time.Instant
@import java.util.List
@param List<WhyView.Holder> holders
@param Instant drainDeadline = null
<ul class="entries holders">
  @for(WhyView.Holder holder : holders)
    <li>
      <span>@template.parts.job(holder.job(), holder.name())</span>
      <span>@if(drainDeadline != null && (holder.latestEnd() == null || holder.latestEnd().isAfter(drainDeadline)))the drain stops it @template.parts.time(drainDeadline)@elseif(holder.latestEnd() == null)no time limit@else${holder.latestEnd().isAfter(Instant.now()) ? "its time limit ends " : "its time limit ended "}@template.parts.time(holder.latestEnd())@endif</span>
      <small>${holder.user()} in ${holder.queue()} holds ${Text.amounts(holder.resources())}${holder.tasks() == 1 ? "" : " in " + Text.count(holder.tasks(), "task")}</small>
    </li>
  @endfor
</ul>
