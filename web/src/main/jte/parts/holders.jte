@import dev.candor.model.api.WhyView
@import dev.candor.web.words.Text
@import java.util.List
@param List<WhyView.Holder> holders
<ul class="entries holders">
  @for(WhyView.Holder holder : holders)
    <li>
      <span>@template.parts.job(holder.job(), holder.name())</span>
      <span>@if(holder.latestEnd() == null)no time limit@else${"time limit "}@template.parts.time(holder.latestEnd())@endif</span>
      <small>${holder.user()} in ${holder.queue()} holds ${Text.clip(holder.resources().toString(), 200)}${holder.tasks() == 1 ? "" : " in " + Text.count(holder.tasks(), "task")}</small>
    </li>
  @endfor
</ul>
