@import dev.candor.web.visit.Visit
@import java.util.List
@param Visit visit
@param String name
@param List<String> choices
@param String chosen
<nav class="choices" aria-label="${name}">
  @for(String choice : choices)
    <a href="${visit.with(name, choice)}" aria-current="${choice.equals(chosen) ? "true" : null}">${choice}</a>
  @endfor
</nav>
