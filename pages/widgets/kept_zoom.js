// Streamlit builds a Plotly chart anew whenever its data or its key change, which would undo the zoom.
if (!window.translabZooms) {
  window.translabZooms = new Map();
  const keepZoom = (plot) => {
    const part = plot.closest('[class*="st-key-"]')?.className.match(/st-key-(\w+)/)[1];
    if (!part || !plot.on || plot.keepsZoom) return;
    plot.keepsZoom = true;
    const range = window.translabZooms.get(part);
    if (range) window.Plotly.relayout(plot, { "xaxis.range": [...range] });
    plot.on("plotly_relayout", () => {
      window.translabZooms.set(part, !plot.layout.xaxis.autorange && [...plot.layout.xaxis.range]);
    });
  };
  const plots = document.getElementsByClassName("js-plotly-plot");
  new MutationObserver(() => [...plots].map(keepZoom)).observe(document.body, { childList: true, subtree: true });
}
