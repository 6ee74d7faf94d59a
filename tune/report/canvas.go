package report

import (
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/goapher/goapher/internal/text/printable"
)

// The size of a chart, and the strip on its right that the legend takes.
const width, height, legendWidth vg.Length = 620, 270, 130

// chart is a plot in the style of this package.
type chart struct{ *plot.Plot }

func newChart(x, y string) chart {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = x, y
	for _, style := range []*text.Style{&p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label, &p.Legend.TextStyle} {
		style.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10}
	}
	p.X.Label.Padding, p.Y.Label.Padding = 6, 6
	p.Legend.Top, p.Legend.Left, p.Legend.Padding = true, true, 3
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{Y: 215}, color.Gray{Y: 215}
	p.Add(grid)
	return chart{p}
}

// colour returns one of Okabe and Ito's colours, which colour-blind readers can tell apart.
func colour(i int) color.Color {
	all := [...]color.RGBA{{213, 94, 0, 255}, {0, 114, 178, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}}
	return all[i%len(all)]
}

func (c chart) name(title string, thumbnail plot.Thumbnailer) {
	if title != "" {
		c.Legend.Add(printable.Cut(printable.Line(title), 18), thumbnail)
	}
}

func (c chart) line(title string, points plotter.XYs, colour color.Color) {
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 1.5}}
	c.Add(line)
	c.name(title, line)
}

func (c chart) dots(title string, points plotter.XYs, colour color.Color, radius vg.Length) {
	dots := &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}}
	c.Add(dots)
	c.name(title, dots)
}

// loosen leaves room around what an axis shows, within limits, and gives it a range where it has only one value.
func loosen(axis *plot.Axis, least, most float64) {
	room := (axis.Max - axis.Min) / 20
	if room <= math.Abs(axis.Max)*1e-9 {
		room = max(math.Abs(axis.Max)/20, 1e-3)
	}
	axis.Min, axis.Max = max(axis.Min-room, least), min(axis.Max+room, most)
	axis.Tick.Marker = plot.TickerFunc(roundTicks)
}

// roundTicks are about five multiples of 1, 2 or 5 times a power of ten.
func roundTicks(least, most float64) (ticks []plot.Tick) {
	power := math.Pow(10, math.Floor(math.Log10((most-least)/7)))
	step := 10 * power
	for _, multiple := range []float64{5, 2} {
		if (most-least)/(multiple*power) <= 7 {
			step = multiple * power
		}
	}
	first := math.Ceil(least / step)
	for i := 0.0; i < 10 && (first+i)*step <= most; i++ {
		value := (first + i) * step
		ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 10, 64)})
	}
	return ticks
}

// svg returns the chart as an element that can stand alone or inside a page.
func (c chart) svg() string {
	canvas := vgsvg.New(width, height)
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	legend := c.Legend
	c.Legend = plot.NewLegend()
	c.Draw(draw.Crop(whole, 4, -legendWidth, 4, -8))
	legend.Draw(draw.Crop(whole, width-legendWidth+14, 0, 0, -8))

	var b strings.Builder
	_, _ = canvas.WriteTo(&b) // a Builder takes everything
	_, element, _ := strings.Cut(b.String(), "<svg")
	return "<svg" + strings.ReplaceAll(element, `style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,sans-serif;`)
}
