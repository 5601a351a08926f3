//! A Python variable's value, read from a task by its layout.

use super::views;
use xvm_bytecode::format::Field;
use xvm_bytecode::{DataType, Layout, MAX_AXES, Place, Program, Tag, Value, decimal};
use xvm_jobs::debug::Session;
use xvm_machine::Task;

/// Of an array or a list with more items, only the ends of each axis are shown, as NumPy does.
const MAX_ITEMS: i64 = 1000;
const ITEMS_PER_END: i64 = 3;

/// Reads one variable of the current task.
pub struct Reader<'a> {
    program: &'a Program,
    task: &'a Task,
    /// The calls that are open in the variable's function.
    depth: u32,
    /// How many more items and rows may be shown.
    room: i64,
}

/// Why there is nothing to show.
enum Lack {
    Unset,
    Freed,
    Reserved,
    /// A mistake in the command.
    Index(String),
}

#[derive(Clone, Copy)]
struct Axis {
    length: i64,
    step: i64,
}

impl<'a> Reader<'a> {
    pub fn new(session: &'a Session) -> Reader<'a> {
        let (task, (_, depth)) = (session.current_task().task, views::frame(session));
        Reader { program: &session.program, task, depth, room: 4 * MAX_ITEMS }
    }

    pub fn line(mut self, place: &str, layout: &Layout, indexes: &[i64]) -> Result<String, String> {
        match self.show(layout, indexes) {
            Ok(text) => Ok(format!("{place} = {text}")),
            Err(Lack::Unset) => Ok(format!("{place} has no value")),
            Err(Lack::Freed) => Ok(format!("{place} is no longer in use")),
            Err(Lack::Reserved) => Ok(format!("{place} is reserved until a fork is joined")),
            Err(Lack::Index(mistake)) => Err(mistake),
        }
    }

    fn show(&mut self, layout: &Layout, indexes: &[i64]) -> Result<String, Lack> {
        match (layout, indexes) {
            (&Layout::Number { place, data_type }, []) => {
                Ok(self.number(self.read(place)?, data_type))
            }
            (&Layout::Complex { parts: [real, imaginary] }, []) => {
                Ok(self.complex([self.read(real)?, self.read(imaginary)?], None))
            }
            (Layout::Described(text), []) => Ok(text.clone()),
            (Layout::Tuple(items), []) => {
                let items = items.iter().map(|item| self.show(item, &[]));
                let items = items.collect::<Result<Vec<_>, _>>()?;
                Ok(format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" }))
            }
            (Layout::Tuple(items), [index, rest @ ..]) => {
                self.show(&items[position(*index, items.len() as i64)? as usize], rest)
            }
            (&Layout::List { header, data_type }, _) => {
                let header = self.read(header)?.as_int();
                let [start, length] = [1, 2].map(|field| self.item(header.wrapping_add(field)));
                let axis = Axis {
                    length: length?.as_int(),
                    step: data_type.map_or(1, |it| it.cells() as i64),
                };
                self.select(start?.as_int(), &[axis], data_type, indexes)
            }
            (Layout::Array { data_type, start, shape, steps }, _) => {
                let axis = |(&length, &step)| {
                    Ok(Axis {
                        length: self.read(length)?.as_int(),
                        step: self.read(step)?.as_int(),
                    })
                };
                let axes: Vec<_> =
                    shape.iter().zip(steps).take(MAX_AXES).map(axis).collect::<Result<_, _>>()?;
                let items =
                    self.select(self.read(*start)?.as_int(), &axes, Some(*data_type), indexes)?;
                let shape = Vec::from_iter(
                    axes[indexes.len()..].iter().map(|axis| axis.length.to_string()),
                );
                if shape.is_empty() {
                    return Ok(items);
                }
                let comma = if shape.len() == 1 { "," } else { "" };
                Ok(format!(
                    "array({items}, shape=({}{comma}), dtype={data_type})",
                    shape.join(", ")
                ))
            }
            _ => Err(too_many_indexes()),
        }
    }

    /// The part of an array that the indexes leave.
    fn select(
        &mut self,
        mut start: i64,
        axes: &[Axis],
        data_type: Option<DataType>,
        indexes: &[i64],
    ) -> Result<String, Lack> {
        let (indexed, rest) = axes.split_at_checked(indexes.len()).ok_or_else(too_many_indexes)?;
        for (axis, &index) in indexed.iter().zip(indexes) {
            start = start.wrapping_add(position(index, axis.length)?.wrapping_mul(axis.step));
        }
        let size = rest.iter().fold(1_i64, |size, axis| size.saturating_mul(axis.length.max(1)));
        self.items(start, rest, data_type, size > MAX_ITEMS)
    }

    fn items(
        &mut self,
        start: i64,
        axes: &[Axis],
        data_type: Option<DataType>,
        is_abridged: bool,
    ) -> Result<String, Lack> {
        self.room -= 1;
        let Some((&Axis { length, step }, inner)) = axes.split_first() else {
            return Ok(match data_type.filter(|it| it.cells() == 2) {
                Some(_) => {
                    self.complex([self.item(start)?, self.item(start.wrapping_add(1))?], data_type)
                }
                None => self.number(self.item(start)?, data_type),
            });
        };
        let (mut shown, mut at) = (Vec::new(), 0);
        while at < length {
            if self.room <= 0 || is_abridged && at == ITEMS_PER_END && length > 2 * ITEMS_PER_END {
                shown.push("...".into());
                at = if self.room <= 0 { length } else { length - ITEMS_PER_END };
                continue;
            }
            shown.push(self.items(
                start.wrapping_add(at.wrapping_mul(step)),
                inner,
                data_type,
                is_abridged,
            )?);
            at += 1;
        }
        Ok(format!("[{}]", shown.join(", ")))
    }

    fn number(&self, value: Value, data_type: Option<DataType>) -> String {
        let value = match data_type {
            Some(DataType::Bool) => return if value.bits == 0 { "False" } else { "True" }.into(),
            Some(DataType::UInt64) => return value.bits.to_string(),
            Some(DataType::Float32 | DataType::Complex64) => {
                decimal::shorten(value).unwrap_or(value)
            }
            _ => value,
        };
        Field::default().write(self.program, value).unwrap_or_default()
    }

    fn complex(&self, parts: [Value; 2], data_type: Option<DataType>) -> String {
        let parts = parts.map(|part| self.number(part, data_type));
        let [real, imaginary] =
            parts.each_ref().map(|part| part.strip_suffix(".0").unwrap_or(part));
        format!("({real}{}{imaginary}j)", if imaginary.starts_with('-') { "" } else { "+" })
    }

    fn read(&self, place: Place) -> Result<Value, Lack> {
        let value = match place {
            Place::Reg(reg) if reg.index() >= self.program.registers.len() => Value::EMPTY,
            Place::Reg(reg) => self.task.register_at_depth(reg, self.depth),
            Place::Cell(address) => self.task.disk.get(address).or(Err(Lack::Reserved))?,
        };
        if value.tag == Tag::Empty { Err(Lack::Unset) } else { Ok(value) }
    }

    /// A cell of an array or a list, which is empty once that has been freed.
    fn item(&self, address: i64) -> Result<Value, Lack> {
        match self.read(Place::Cell(address.try_into().or(Err(Lack::Freed))?)) {
            Err(Lack::Unset) => Err(Lack::Freed),
            read => read,
        }
    }
}

/// A negative index counts from the end.
fn position(index: i64, length: i64) -> Result<i64, Lack> {
    let position = if index < 0 { index.saturating_add(length) } else { index };
    let outside = || Lack::Index(format!("the index {index} is outside a length of {length}"));
    (0..length).contains(&position).then_some(position).ok_or_else(outside)
}

fn too_many_indexes() -> Lack {
    Lack::Index("there are too many indexes".into())
}
