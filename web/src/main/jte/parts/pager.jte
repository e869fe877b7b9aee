@import dev.candor.web.visit.Visit
@param Visit visit
@param String next
@param String first = "First"
@param String more = "Next"
@if(next != null || visit.parameter("cursor") != null)
  <nav class="pager" aria-label="Paging">
    @if(visit.parameter("cursor") != null)<a class="button" href="${visit.with("cursor", null)}">← ${first}</a>@endif
    @if(next != null)<a class="button" rel="next" href="${visit.with("cursor", next)}">${more} →</a>@endif
  </nav>
@endif
