@import dev.candor.model.text.Words
@import dev.candor.model.window.WindowView
@import java.util.List
@param List<WindowView> windows
@for(WindowView window : windows)
  <p class="notice kept">Window ${window.id()}@if(window.cluster() != null) of ${window.cluster()}@endif@if(window.reason() != null) (${window.reason()})@endif sets ${Words.list(window.nodes(), 8)} aside@if(!window.users().isEmpty()) for ${Words.list(window.users(), 8)}@endif. It ${window.state() == WindowView.State.OPEN ? "opened" : "opens"} @template.parts.time(window.from()), and ends @template.parts.time(window.until()).</p>
@endfor
