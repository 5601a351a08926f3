//! A whole program: its top level, its `main`, and the passes that settle its types.

use crate::calls::{Arguments, Passing};
use crate::ir::{Action, Linkage, RoutineId, link, reachable};
use crate::names::Sources;
use crate::refusal::{Flow, Position, Refusal, Stop, reached};
use crate::translator::{Context, Translator};
use crate::value::{Form, Value};
use ruff_python_ast::{Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;
use std::collections::BTreeMap;
use xvm_bytecode::{LineCursor, Program};
use xvm_diagnostics::{Compiled, Diagnostics, Finding, Severity};

const MAIN_MODULE: usize = 0;
const MAX_PASSES: usize = 40;
const INTERFACE: &str = "xvmlib.xvm.interface";

pub fn compile(sources: &Sources, name: &str, text: String) -> Result<Compiled, Diagnostics> {
    let mut translator = Translator::new(sources);
    translator.add_module("__main__", name.into(), text, false);
    let linkage = translator.translate().map_err(|refusals| translator.diagnostics(refusals))?;
    let files = linkage
        .files
        .iter()
        .filter_map(|file| Some(sources.folder.as_ref()?.join(&file.name)))
        .collect();
    Ok(Compiled { program: verified(linkage, name)?, warnings: Diagnostics::default(), files })
}

pub fn verified(linkage: Linkage, name: &str) -> Result<Program, Diagnostics> {
    let module = link(linkage).ok_or_else(|| {
        Diagnostics::of(format!(
            "{name} has too many variables in use at once; keep them in lists or arrays"
        ))
    })?;
    Program::verify(module)
        .map_err(|invalid| Diagnostics::of(format!("internal compiler error: {invalid}")))
}

fn docstring(body: &[Stmt]) -> Option<String> {
    let text = body.first()?.as_expr_stmt()?.value.as_string_literal_expr()?.value.to_str().trim();
    let indents = text
        .lines()
        .skip(1)
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_ascii_start().len());
    let indent = indents.min().unwrap_or(0);
    let lines = text
        .lines()
        .enumerate()
        .map(|(number, line)| if number == 0 { line } else { line.get(indent..).unwrap_or("") });
    Some(Vec::from_iter(lines).join("\n"))
}

impl<'a> Translator<'a> {
    pub fn translate(&mut self) -> Result<Linkage, Vec<Refusal>> {
        let module = &mut self.modules[MAIN_MODULE];
        if !module.syntax_errors.is_empty() {
            return Err(module.syntax_errors.clone());
        }
        let body = module.body;
        let main =
            body.iter().filter_map(Stmt::as_function_def_stmt).rfind(|def| &def.name == "main");
        let main = main.filter(|def| def.parameters.iter_non_variadic_params().next().is_some());
        if main.is_some() {
            module.name = module.path.trim_end_matches(".py").into();
            module.shared.insert("main");
        }
        let start = self.settle(main)?;
        let ops = reachable(&self.pass.routines, start)
            .into_iter()
            .flat_map(|id| &self.pass.routines[id].ops);
        let refused = Vec::from_iter(ops.filter_map(|op| {
            if let Action::Refusal(refusal) = op.action { Some(refusal) } else { None }
        }));
        if !refused.is_empty() {
            let reported = Vec::from_iter(
                refused.into_iter().flatten().map(|position| self.pass.refusals[position].clone()),
            );
            // The cause may lie in code that was tried and thrown away.
            return Err(if reported.is_empty() { self.pass.refusals.clone() } else { reported });
        }
        let (retain, release) = self.finish_heap();
        Ok(Linkage {
            routines: std::mem::take(&mut self.pass.routines),
            start,
            retain,
            release,
            texts: std::mem::take(&mut self.texts),
            files: (self.modules.iter())
                .filter(|module| !module.is_library)
                .map(|module| module.source_file())
                .collect(),
            description: main
                .and_then(|main| docstring(&main.body))
                .or_else(|| docstring(body))
                .unwrap_or_default(),
        })
    }

    /// Goes over the program until a pass has relied on no type that has changed.
    fn settle(&mut self, main: Option<&'a StmtFunctionDef>) -> Result<RoutineId, Vec<Refusal>> {
        for _ in 0..MAX_PASSES {
            self.begin_pass();
            let start = self.reserve_routine();
            let routine = (start, "_start".into(), Some(MAIN_MODULE));
            match self.write_routine(routine, (Context::default(), 0), |this, _| this.program(main))
            {
                Err(Stop::TooLarge(refusal) | Stop::Refused(Some(refusal))) => {
                    return Err(vec![*refusal]);
                }
                _ if self.pass.is_stale => {}
                _ => return Ok(start),
            }
        }
        Err(vec![self.refusal(
            "the types of this program's lists, fields and results keep growing",
            "do not nest a list or a tuple in itself; use indexes into a list in place of recursive types",
        )])
    }

    fn program(&mut self, main: Option<&'a StmtFunctionDef>) -> Flow<()> {
        self.pass.prologue = Some(self.routine.code.mark());
        let mut setup = self.leave(Value::None);
        let flow = self.top_level(MAIN_MODULE, |this| {
            main.map(|main| {
                this.recovering(|this| this.within(main.name.range, |this| this.call_main(main)))
            })
            .transpose()?;
            this.at.range = ruff_text_size::TextRange::empty(
                (this.modules[MAIN_MODULE].text.trim_end().len() as u32).into(),
            );
            this.emit(Action::Quit, &[], &[]);
            Ok(())
        });
        reached(flow)?;
        self.at = Position::default();
        self.on_edge(&mut setup, |this| this.at_top_level(this.at, Self::initialise_globals))
    }

    fn call_main(&mut self, main: &'a StmtFunctionDef) -> Flow<()> {
        let function = self.read_name("main")?;
        self.check_usable(&function)?;
        let Value::Compound(Form::Function(def), held) = &function else {
            return self.refuse("`main` must be a plain function", "take its decorator away");
        };
        let (mut arguments, mut defaults) = (Arguments::default(), held.iter());
        for (parameter, written) in
            self.defs[*def].parameters.clone().iter().zip(main.parameters.iter())
        {
            if matches!(parameter.passing, Passing::Rest | Passing::OtherKeywords) {
                continue;
            }
            let default = Value::tuple(parameter.default.and_then(|_| defaults.next().cloned()));
            let value = self.recovering(|this| {
                this.within(written.range(), |this| {
                    let annotation = parameter
                        .annotation
                        .map_or(Ok(Value::None), |annotation| this.annotation(annotation))?;
                    this.call_library(
                        INTERFACE,
                        "read_input",
                        [Value::str(parameter.name), annotation, default],
                    )
                })
            })?;
            match (parameter.passing, value.unwrap_or(Value::Refused)) {
                (Passing::Position | Passing::Either, value) => arguments.positional.push(value),
                (_, value) => arguments.keywords.push((parameter.name.into(), value)),
            }
        }
        let result = self.call(&function, arguments)?;
        self.check_usable(&result)?;
        self.call_library(INTERFACE, "write_result", [result]).map(drop)
    }

    fn annotation(&mut self, annotation: &'a ruff_python_ast::Expr) -> Flow<Value> {
        let value = match annotation
            .as_string_literal_expr()
            .and_then(|text| self.sources.parse_annotation(text.value.to_str()))
        {
            Some(parsed) => self.at_annotation(parsed)?,
            None => self.expression(annotation)?,
        };
        Ok(if matches!(value, Value::Foreign(_)) { Value::None } else { value })
    }

    /// One that was written as a string, whose offsets mean nothing in the file.
    fn at_annotation(&mut self, parsed: &'a ruff_python_ast::Expr) -> Flow<Value> {
        let frame = self.routine.frame;
        self.routine.frames[frame].is_library = true;
        let value = self.expression(parsed);
        self.routine.frames[frame].is_library = false;
        value
    }

    pub fn diagnostics(&self, mut refusals: Vec<Refusal>) -> Diagnostics {
        let mut seen = foldhash::HashSet::default();
        refusals.retain(|refusal| seen.insert(refusal.at));
        let mut by_module = BTreeMap::<usize, Vec<Finding>>::new();
        for Refusal { complaint, at, notes, .. } in refusals {
            // Only the first thousand are shown, and finding a line takes time.
            let findings = by_module.entry(at.module).or_default();
            let notes = notes
                .iter()
                .filter(|_| findings.len() < 1000)
                .map(|(phrase, at)| format!("{phrase} {}", self.place(*at)))
                .collect();
            findings.push(Finding { complaint, span: at.range.into(), notes });
        }
        let mut diagnostics = Diagnostics::default();
        for (module, findings) in by_module {
            diagnostics.add(
                Severity::Error,
                &self.modules[module].path,
                self.modules[module].text,
                findings,
            );
        }
        diagnostics
    }

    fn place(&self, at: Position) -> String {
        let module = &self.modules[at.module];
        let position = LineCursor::new(module.text).advance_to(at.range.start().to_usize());
        format!("{}:{}:{}", module.path, position.line, position.column)
    }
}
