@import dev.candor.model.text.Words
@import dev.candor.model.window.WindowView
@import dev.candor.web.draw.Timeline
@import dev.candor.web.nodes.Windows
@import dev.candor.web.words.Text
@import java.util.List
@param List<WindowView> all
@if(!all.isEmpty())
  !{Windows windows = Windows.of(all);}
  <section id="windows" class="card">
    <h2>Windows <small>times at which nodes are set aside; the axis counts from now</small></h2>
    <table class="timeline windows">
      <thead><tr><th>Window</th>@template.parts.axis(windows.timeline())</tr></thead>
      @for(WindowView window : windows.shown())
        !{Timeline.Bar bar = windows.bar(window);}
        <tr>
          <td><b>Window ${window.id()}</b>@if(window.cluster() != null) of ${window.cluster()}@endif@if(window.reason() != null) (${window.reason()})@endif<small>It sets ${Words.list(window.nodes(), 8)} aside for ${window.users().isEmpty() ? "maintenance" : Words.list(window.users(), 8)}.</small></td>
          <td class="row">
            <svg class="lane" aria-hidden="true"><rect class="${bar.tone().code()}" x="${bar.x()}" width="${bar.width()}"><title>${bar.title()}</title></rect></svg>
            <small>It ${window.state() == WindowView.State.OPEN ? "opened" : "opens"} @template.parts.time(window.from()), and ends @template.parts.time(window.until()).</small>
          </td>
        </tr>
      @endfor
    </table>
    @if(windows.count() > windows.shown().size())<small>These are the first ${windows.shown().size()} of ${Text.number(windows.count())}; <code>candor window list</code> has all.</small>@endif
  </section>
@endif
